#!lua
-- Change a hash, unless someone else has since it was read.
local hash = KEYS[1]
local expected, revision, replace = unpack(ARGV, 1, 3)

local found = redis.call('HGET', hash, 'revision') or ''
-- The client library resends a write whose reply was lost.
if found == revision then return 1 end
if found ~= expected then return 0 end

if replace == '1' then redis.call('UNLINK', hash) end
for i = 4, #ARGV, 2 do redis.call('HSET', hash, ARGV[i], ARGV[i + 1]) end
if #ARGV > 3 then redis.call('HSET', hash, 'revision', revision) end
return 1

#!lua
-- Change a hash, and the sorted set that goes with it, unless someone else has since it was read.
local hash, order = unpack(KEYS)
local expected, revision, replace, field_count = unpack(ARGV, 1, 4)

local found = redis.call('HGET', hash, 'revision') or ''
-- The client library resends a write whose reply was lost.
if found == revision then return 1 end
if found ~= expected then return 0 end

if replace == '1' then redis.call('UNLINK', unpack(KEYS)) end
local last_field = 4 + 2 * tonumber(field_count)
for i = last_field + 1, #ARGV do redis.call('ZADD', order, 0, ARGV[i]) end
for i = 5, last_field, 2 do redis.call('HSET', hash, ARGV[i], ARGV[i + 1]) end
if #ARGV > 4 then redis.call('HSET', hash, 'revision', revision) end
return 1

#!lua flags=allow-oom
-- Record how far a follower has read an outbox, and drop the entries that all followers are past.
-- Returns its stored position, which is another if a failover has lost the entry that it names.
local outbox, positions = unpack(KEYS)
local follower, position = unpack(ARGV, 1, 2)
local function is_before(a, b) return #redis.call('XRANGE', outbox, '(' .. a, b, 'COUNT', 1) > 0 end

local stored = redis.call('HGET', positions, follower) or '0-0'
if #redis.call('XRANGE', outbox, position, position) > 0 and is_before(stored, position) then
  redis.call('HSET', positions, follower, position)
  stored = position
end
local oldest = stored
for i = 3, #ARGV do
  local other = redis.call('HGET', positions, ARGV[i]) or '0-0'
  if is_before(other, oldest) then oldest = other end
end
redis.call('XTRIM', outbox, 'MINID', oldest)
return stored

#!lua flags=allow-oom
-- Lease one of a holder's slots for a stream or a long poll, if any is free.
local slots = KEYS[1]
local name, most, lease = unpack(ARGV)

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', slots, '-inf', now)
-- The client library resends a write whose reply was lost.
if not redis.call('ZSCORE', slots, name) and redis.call('ZCARD', slots) >= tonumber(most) then
  return 0
end
redis.call('ZADD', slots, now + lease, name)
if redis.call('PTTL', slots) < tonumber(lease) then redis.call('PEXPIRE', slots, lease) end
return 1

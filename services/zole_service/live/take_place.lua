#!lua flags=allow-oom
-- Lease one of a holder's places for a stream or a long poll, if any is free.
local places = KEYS[1]
local name, most, lease = unpack(ARGV)

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', places, '-inf', now)
-- The client library resends a write whose reply was lost.
if not redis.call('ZSCORE', places, name) and redis.call('ZCARD', places) >= tonumber(most) then
  return 0
end
redis.call('ZADD', places, now + lease, name)
if redis.call('PTTL', places) < tonumber(lease) then redis.call('PEXPIRE', places, lease) end
return 1

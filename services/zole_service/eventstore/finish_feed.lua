#!lua flags=allow-oom
-- A feed's job has read up to `seq`. Clear the duty, or make it due again if more has come since.
local due, marks, attempts = unpack(KEYS)
local duty, seq, now, channel, message = unpack(ARGV)

redis.call('HDEL', attempts, duty)
if tonumber(redis.call('HGET', marks, duty) or 0) > tonumber(seq) then
  redis.call('ZADD', due, now, duty)
  redis.call('PUBLISH', channel, message)
else
  redis.call('ZREM', due, duty)
  redis.call('HDEL', marks, duty)
end

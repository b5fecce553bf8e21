#!lua flags=allow-oom
-- A woken task has done its work up to `seq`. Clear it, or make it due again if more has come since.
local due, marks, attempts = unpack(KEYS)
local task, seq, now, channel, message = unpack(ARGV)

redis.call('HDEL', attempts, task)
if tonumber(redis.call('HGET', marks, task) or 0) > tonumber(seq) then
  redis.call('ZADD', due, now, task)
  redis.pcall('PUBLISH', channel, message)
else
  redis.call('ZREM', due, task)
  redis.call('HDEL', marks, task)
end

#!lua
-- Make a task due, with work up to `seq`. One that is due or leased keeps its time.
local due, marks = unpack(KEYS)
local task, seq, now, channel, message = unpack(ARGV)

redis.call('ZADD', due, 'NX', now, task)
if tonumber(redis.call('HGET', marks, task) or 0) < tonumber(seq) then
  redis.call('HSET', marks, task, seq)
end
redis.pcall('PUBLISH', channel, message)

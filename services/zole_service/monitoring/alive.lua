#!lua flags=allow-oom
-- Note that the given members are alive now, and forget those that have gone quiet.
local alive, lifetime = KEYS[1], ARGV[1]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
for i = 2, #ARGV do redis.call('ZADD', alive, now + lifetime, ARGV[i]) end
redis.call('ZREMRANGEBYSCORE', alive, '-inf', now)

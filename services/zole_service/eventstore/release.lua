#!lua flags=allow-oom
-- Give leases back, with no backoff. An append since the lease has cleared its count of attempts,
-- and then the newer due time stays.
local due, _, attempts = unpack(KEYS)
local at, channel, message = unpack(ARGV, 1, 3)
for i = 4, #ARGV do
  if redis.call('HDEL', attempts, ARGV[i]) == 1 then redis.call('ZADD', due, 'XX', at, ARGV[i]) end
end
redis.pcall('PUBLISH', channel, message)

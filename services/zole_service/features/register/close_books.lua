#!lua
-- From now on, append.lua refuses an entry that is booked before this time.
if tonumber(redis.call('HGET', KEYS[1], 'closed') or 0) < tonumber(ARGV[1]) then
  redis.call('HSET', KEYS[1], 'closed', ARGV[1])
end

local length = redis.call('XLEN', KEYS[1])
if length ~= tonumber(ARGV[1]) then return redis.error_reply('conflict') end
redis.call('XADD', KEYS[1], '*', 'event', ARGV[2])
return length + 1

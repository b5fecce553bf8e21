#!lua
-- Set fields of a hash. It is one script, so that the hash is never left without its expiry.
local hash, life_ms = KEYS[1], ARGV[1]

for i = 2, #ARGV, 2 do redis.call('HSET', hash, ARGV[i], ARGV[i + 1]) end
if life_ms ~= '0' then redis.call('PEXPIRE', hash, life_ms) end

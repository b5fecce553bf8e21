#!lua
-- One script, so that the list is never left without its bound or its expiry.
local list = KEYS[1]
local refusal, kept, life = unpack(ARGV)

redis.call('RPUSH', list, refusal)
redis.call('LTRIM', list, -tonumber(kept), -1)
redis.call('PEXPIRE', list, life)

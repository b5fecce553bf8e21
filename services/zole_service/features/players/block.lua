#!lua
-- Add a player to someone's blocks. Returns 0 if the list is full.
local blocks = KEYS[1]
local other, now, most = unpack(ARGV)

if redis.call('ZSCORE', blocks, other) then return 1 end
if redis.call('ZCARD', blocks) >= tonumber(most) then return 0 end
return redis.call('ZADD', blocks, now, other)

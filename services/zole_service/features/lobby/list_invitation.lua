#!lua
-- Add a table to those that a player is invited to, and keep only the newest.
local tables = KEYS[1]
local table_id, created_at, most, life = unpack(ARGV)

redis.call('ZADD', tables, created_at, table_id)
redis.call('ZREMRANGEBYRANK', tables, 0, -tonumber(most) - 1)
if redis.call('PTTL', tables) < tonumber(life) then redis.call('PEXPIRE', tables, life) end

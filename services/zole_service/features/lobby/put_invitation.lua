#!lua
-- One script, so that a table's invitations are never left without their expiry.
local player, invitation, life = unpack(ARGV)

redis.call('HSET', KEYS[1], player, invitation)
redis.call('PEXPIRE', KEYS[1], life)

-- Raise a number in the record of a player who still exists. A higher one is left alone.
--include announce_revocation.lua
local player = KEYS[1]
local field, value = unpack(ARGV)

if redis.call('HEXISTS', player, 'name') == 0 then return 0 end
if field == 'revoked_at' then announce_revocation() end
local held = tonumber(redis.call('HGET', player, field) or '')
if not held or held < tonumber(value) then redis.call('HSET', player, field, value) end
return 1

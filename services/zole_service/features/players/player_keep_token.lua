-- Revoke all of a player's tokens but one, or with '' every one. Returns 0 if that one is gone.
--include announce_revocation.lua
local player, kept = KEYS[1], ARGV[1]

if kept ~= '' then
  if redis.call('HEXISTS', player, kept) == 0 then return 0 end
  -- A late second "first use" must not revoke a successor that was issued since.
  if redis.call('HGET', player, kept) == 'used' then return 1 end
end
announce_revocation()
if kept ~= '' then redis.call('HSET', player, kept, 'used') end
for _, field in ipairs(redis.call('HKEYS', player)) do
  if string.sub(field, 1, 6) == 'token:' and field ~= kept then redis.call('HDEL', player, field) end
end
return 1

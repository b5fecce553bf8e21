-- Revoke all of a player's tokens but one, or with '' every one, and their recovery code and link.
-- Returns 0 if that one is gone.
--include announce_revocation.lua
--include device_fields.lua
local kept = ARGV[1]

if kept ~= '' then
  if not has(kept) then return 0 end
  -- A late second "first use" must not revoke a successor that was issued since.
  if redis.call('HGET', player, kept) == 'used' then return 1 end
end
announce_revocation()
if kept ~= '' then redis.call('HSET', player, kept, 'used') end
local kept_device = 'device:' .. (device_of(kept) or '')
delete_where(function(field)
  if field == kept or field == kept_device then return false end
  return field == 'link' or string.match(field, '^token:') or string.match(field, '^device:')
end)
delete_recovery_code()
return 1

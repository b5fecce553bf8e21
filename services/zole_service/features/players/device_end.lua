-- End a device and the link that it made. If it is distrusted, so is a recovery code that it knows.
-- `presented` is the token of whoever asks, or '' for the service.
--include announce_revocation.lua
--include device_fields.lua
local device, presented, is_distrusted = unpack(ARGV)

if presented ~= '' and not has(presented) then return 'refused' end
announce_revocation()
local knows_code = has('knows:' .. device) and has('recovery')
delete_where(function(field) return device_of(field) == device end)
redis.call('HDEL', player, 'device:' .. device, 'knows:' .. device)
if select(3, words_of('link')) == device then redis.call('HDEL', player, 'link') end
if knows_code and is_distrusted == '1' then
  delete_recovery_code()
  return 'code_revoked'
end
return 'ended'

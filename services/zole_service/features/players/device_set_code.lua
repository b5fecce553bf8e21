-- Replace a guest's link or recovery code, for a device that is signed in. '' deletes it.
-- `presented` is the token that it asks with, or '' for the service. Returns 0 if either is gone.
--include device_fields.lua
local field, value, device, presented = unpack(ARGV)

if presented ~= '' and not has(presented) then return 0 end
local tokens = fields_where(function(each) return device_of(each) == device end)
if value ~= '' and (#tokens == 0 or not is_guest()) then return 0 end
if field == 'recovery' then delete_recovery_code() else redis.call('HDEL', player, field) end
if value == '' then return 1 end
redis.call('HSET', player, field, value)
if field == 'recovery' then redis.call('HSET', player, 'knows:' .. device, 1) end
return 1

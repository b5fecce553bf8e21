-- Sign a device in, if a code is the guest's link or their recovery code. A link works once.
-- `about` is JSON that lacks only the method. With no digests, `method` is taken on trust.
-- Returns the device's JSON, or nothing if the code is wrong.
--include device_fields.lua
local token, about, now, as_link, as_recovery, method = unpack(ARGV)
local device = device_of(token)

if not is_guest() then return false end
if has(token) then return redis.call('HGET', player, 'device:' .. device) end
if method == '' then
  local link, expires_at = words_of('link')
  if link == as_link and tonumber(now) < tonumber(expires_at) then
    method = 'link'
    redis.call('HDEL', player, 'link')
  elseif words_of('recovery') == as_recovery then
    method = 'recovery_code'
  else
    return false
  end
end
about = '{"method":"' .. method .. '",' .. string.sub(about, 2)
redis.call('HSET', player, token, 'used', 'device:' .. device, about)
if method == 'recovery_code' then redis.call('HSET', player, 'knows:' .. device, 1) end
return about

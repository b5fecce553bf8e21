-- Sign a device in, if a code is the guest's link or their recovery code. A link works once.
-- `about` is JSON, to which this adds how it came in. A `method` that is given needs no code.
-- Returns the device's JSON, or nothing if the code is wrong.
--include device_fields.lua
local token, about, now, as_link, as_recovery, method = unpack(ARGV)
local device = device_of(token)

if not is_guest() then return false end
if has(token) then return redis.call('HGET', player, 'device:' .. device) end
local origin = ''
if method == '' then
  local link, expires_at, link_by = words_of('link')
  local code, made_at, code_by = words_of('recovery')
  if link == as_link and tonumber(now) < tonumber(expires_at) then
    method, origin = 'link', '"let_in_by":"' .. link_by .. '",'
    redis.call('HDEL', player, 'link')
  elseif code == as_recovery then
    method = 'recovery_code'
    origin = '"let_in_by":"' .. code_by .. '","code_made_at":' .. made_at .. ','
  else
    return false
  end
end
about = '{"method":"' .. method .. '",' .. origin .. string.sub(about, 2)
redis.call('HSET', player, token, 'used', 'device:' .. device, about)
if method == 'recovery_code' then redis.call('HSET', player, 'knows:' .. device, 1) end
return about

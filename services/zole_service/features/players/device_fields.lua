-- What a guest's record holds about their devices, for the scripts that change it.
--
--   token:DIGEST:DEVICE  a device's token. The first device's has no DEVICE: its id is the player's
--   device:DEVICE        how and when it signed in, as JSON
--   knows:DEVICE         set if it made the recovery code, or signed in with it
--   recovery             "DIGEST MADE_AT DEVICE", where DEVICE made it
--   link                 "DIGEST EXPIRES_AT DEVICE", where DEVICE made it
local player = KEYS[1]

local function has(field) return redis.call('HEXISTS', player, field) == 1 end

local function is_guest() return has('name') and not has('login') end

local function words_of(field)
  return string.match(redis.call('HGET', player, field) or '', '^(%S+) (%S+) ?(%S*)')
end

-- The device that a field is a token of, or nil.
local function device_of(field)
  local device = string.match(field, '^token:%x+:?(%x*)$')
  return device == '' and string.match(player, '{(.*)}') or device
end

local function fields_where(test)
  local found = {}
  for _, field in ipairs(redis.call('HKEYS', player)) do
    if test(field) then found[#found + 1] = field end
  end
  return found
end

local function delete_where(test)
  for _, field in ipairs(fields_where(test)) do redis.call('HDEL', player, field) end
end

local function delete_recovery_code()
  delete_where(function(field) return field == 'recovery' or string.match(field, '^knows:') end)
end

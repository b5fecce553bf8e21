#!lua flags=no-writes
-- Of a string of ascending numbers of one width, up to `count` from the first that is `least` or more.
local width, least, count = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local function slice(first, length)
  return redis.call('GETRANGE', KEYS[1], first * width, (first + length) * width - 1)
end

local low, high = 0, math.floor(redis.call('STRLEN', KEYS[1]) / width)
while low < high do
  local middle, value = math.floor((low + high) / 2), 0
  for _, byte in ipairs({ slice(middle, 1):byte(1, width) }) do value = value * 256 + byte end
  if value < least then low = middle + 1 else high = middle end
end
return slice(low, count)

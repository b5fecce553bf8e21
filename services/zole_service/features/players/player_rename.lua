-- Rename a player who still exists, and keep their latest former names, one a line.
-- Returns the former name that no longer fits, if any.
local player, name, kept = KEYS[1], ARGV[1], tonumber(ARGV[2])

local old, lines = unpack(redis.call('HMGET', player, 'name', 'former_names'))
if not old or old == name then return {} end
local former = {}
for line in string.gmatch(lines or '', '[^\n]+') do
  if line ~= name then former[#former + 1] = line end
end
former[#former + 1] = old
local dropped = #former > kept and { table.remove(former, 1) } or {}
redis.call('HSET', player, 'name', name, 'former_names', table.concat(former, '\n'))
return dropped

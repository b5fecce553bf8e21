-- Add a token beside one that is still valid. Until its first use a token holds its number, and
-- only the latest few are kept.
local player = KEYS[1]
local presented, new, kept = unpack(ARGV)

if redis.call('HEXISTS', player, presented) == 0 then return 0 end
local number = redis.call('HINCRBY', player, 'rotations', 1)
local fields = redis.call('HGETALL', player)
for i = 1, #fields, 2 do
  local unused = string.sub(fields[i], 1, 6) == 'token:' and tonumber(fields[i + 1])
  if unused and unused <= number - kept then redis.call('HDEL', player, fields[i]) end
end
redis.call('HSET', player, new, number)
return 1

#!lua
-- Give a report the fields that it lacks and move it between lists, unless it has `marker` already.
-- The arguments are that field, the number of fields, their names and values, and then changes to
-- the index: a member after '+' or '-'.
local report, index = unpack(KEYS)
local marker, count = ARGV[1], tonumber(ARGV[2])

if redis.call('HEXISTS', report, marker) == 1 then return 0 end
redis.call('HSET', report, unpack(ARGV, 3, 2 + 2 * count))
for i = 3 + 2 * count, #ARGV do
  local member = string.sub(ARGV[i], 2)
  if string.sub(ARGV[i], 1, 1) == '+' then
    redis.call('ZADD', index, 0, member)
  else
    redis.call('ZREM', index, member)
  end
end
return 1

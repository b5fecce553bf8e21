#!lua
-- Replace some of what is derived from the register's entries, if it still ends where expected.
-- An empty value stands for none.
local state, marks = unpack(KEYS, 1, 2)
local expected, head = unpack(ARGV, 1, 2)
if (redis.call('HGET', state, 'head') or '') ~= expected then return 0 end

for i = 3, #KEYS do
  if ARGV[i] == '' then redis.call('DEL', KEYS[i]) else redis.call('SET', KEYS[i], ARGV[i]) end
end
for i = #KEYS + 1, #ARGV, 2 do
  if ARGV[i + 1] == '' then
    redis.call('HDEL', marks, ARGV[i])
  else
    redis.call('HSET', marks, ARGV[i], ARGV[i + 1])
  end
end
if head ~= expected then redis.call('HSET', state, 'head', head) end
return 1

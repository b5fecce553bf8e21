#!lua
-- Add entries to the register with all that is derived from them, if it still ends where expected.
-- Lua does not roll back, so all checks come before the first write.
local state, entries, marks = unpack(KEYS, 1, 3)
local expected, head, booked_at, size, entry_count, mark_count = unpack(ARGV, 1, 6)

local stored = redis.call('HMGET', state, 'head', 'closed')
if (stored[1] or '') ~= expected or tonumber(stored[2] or 0) > tonumber(booked_at) then return 0 end
redis.call('HLEN', marks)
for i = 4, #KEYS do redis.call('STRLEN', KEYS[i]) end

local at = 7
for i = 1, entry_count do
  redis.call('XADD', entries, string.format('%d-0', size + i), 'h', ARGV[at], 'b', ARGV[at + 1])
  at = at + 2
end
for _ = 1, mark_count do
  redis.call('HSET', marks, ARGV[at], ARGV[at + 1])
  at = at + 2
end
for i = 4, #KEYS do
  -- APPEND leaves room to grow, which a full tile no longer needs.
  if redis.call('APPEND', KEYS[i], ARGV[at + i - 4]) == 8192 then
    redis.call('SET', KEYS[i], redis.call('GET', KEYS[i]))
  end
end
redis.call('HSET', state, 'head', head)
redis.pcall('SPUBLISH', entries, size + entry_count)
return 1

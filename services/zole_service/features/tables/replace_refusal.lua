#!lua flags=allow-oom
-- Replace one refusal of a list, if it is still there.
local list = KEYS[1]
local old, new = unpack(ARGV)

for i, refusal in ipairs(redis.call('LRANGE', list, 0, -1)) do
  if refusal == old then redis.call('LSET', list, i - 1, new) end
end

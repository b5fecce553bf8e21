#!lua
-- Set a history aside for a follower, from past the event `after`. One that is set aside already
-- keeps its times. The stored value is the numbers of `SetAside` in outbox.py.
local set_aside = KEYS[1]
local field, after, since, due = unpack(ARGV)
local version = 0

local stored = redis.call('HGET', set_aside, field)
if stored then
  local earlier
  earlier, since, due, version = string.match(stored, '(%d+) (%d+) (%d+) (%d+)')
  if tonumber(earlier) < tonumber(after) then after = earlier end
end
redis.call('HSET', set_aside, field, string.format('%s %s %s %d', after, since, due, version + 1))

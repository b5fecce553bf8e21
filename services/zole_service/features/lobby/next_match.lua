#!lua
-- The table at which one kind of quick match gathers. Of all who find that `spent` will not do,
-- the first names the next table, and the others are told the same one.
local gathering = KEYS[1]
local spent, fresh, life_ms = unpack(ARGV)

local current = redis.call('GET', gathering)
if not current or current == spent then current = fresh end
redis.call('SET', gathering, current, 'PX', life_ms)
return current

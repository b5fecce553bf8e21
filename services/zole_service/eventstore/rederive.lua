#!lua
-- Write again what appends derive from a state, unless the history has moved on.
--include effects.lua
local seq, head, state = unpack(ARGV, 1, 3)
-- An archived history has a string in its stream's place. It has ended, so it cannot have moved.
if redis.call('TYPE', stream).ok ~= 'string' and last_hash() ~= head then return 0 end
redis.call('DEL', snapshot)
apply_effects(seq, head, state)
return 1

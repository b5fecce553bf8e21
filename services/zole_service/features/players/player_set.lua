-- Set one field of a player who still exists, so that nothing brings an erased one back.
-- With 'once', a field that holds another value is left alone. Returns 1 if it now holds this one.
local player = KEYS[1]
local field, value, once = unpack(ARGV)

if redis.call('HEXISTS', player, 'name') == 0 then return 0 end
local held = redis.call('HGET', player, field)
if once and held and held ~= value then return 0 end
redis.call('HSET', player, field, value)
return 1

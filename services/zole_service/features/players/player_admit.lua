-- Give a player a login, and make their record if there is none. Returns 0 if they have another.
local player = KEYS[1]
local login, name, now = unpack(ARGV)

local held = redis.call('HGET', player, 'login')
if held and held ~= login then return 0 end
redis.call('HSETNX', player, 'name', name)
redis.call('HSETNX', player, 'created_at', now)
redis.call('HSET', player, 'login', login)
return 1

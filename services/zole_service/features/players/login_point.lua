-- Point a login at a player, if it still points where the caller saw. '' is nobody.
local login = KEYS[1]
local seen, player = unpack(ARGV)

local held = redis.call('GET', login) or ''
if held == player then return 1 end
if held ~= seen then return 0 end
if player == '' then redis.call('DEL', login) else redis.call('SET', login, player) end
return 1

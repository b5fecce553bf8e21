#!lua
-- Store rated tables with the ratings that follow from them, unless those have changed meanwhile.
local players, board, order, games, hidden = unpack(KEYS)
local expected, revision = unpack(ARGV, 1, 2)
local rated, ratings = cjson.decode(ARGV[3]), cjson.decode(ARGV[4])

local found = redis.call('HGET', players, 'revision') or ''
if found == revision then return 1 end
if found ~= expected then return 0 end

for place, game in pairs(rated) do
  redis.call('ZADD', order, 0, place)
  redis.call('HSET', games, place, game)
end
for player, rating in pairs(ratings) do
  redis.call('HSET', players, player, rating[1])
  if redis.call('SISMEMBER', hidden, player) == 0 then redis.call('ZADD', board, rating[2], player) end
end
redis.call('HSET', players, 'revision', revision)
return 1

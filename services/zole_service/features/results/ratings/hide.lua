#!lua
-- Take a player off a leaderboard, or put them back with the rating that they have now.
local players, board, hidden = unpack(KEYS)
local player, is_hidden = ARGV[1], ARGV[2] == '1'

if is_hidden then
  redis.call('SADD', hidden, player)
  return redis.call('ZREM', board, player)
end
redis.call('SREM', hidden, player)
local stored = redis.call('HGET', players, player)
if not stored then return 0 end
local rating = cjson.decode(stored)
redis.call('ZADD', board, string.format('%.17g', rating[1] - 3 * rating[2]), player)
local life = redis.call('PTTL', players)
if life > 0 then redis.call('PEXPIRE', board, life) end
return 1

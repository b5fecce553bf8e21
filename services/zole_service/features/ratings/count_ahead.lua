#!lua flags=no-writes
-- How many rows of a leaderboard come before this rating and player, or are that row itself.
-- Equal ratings are in descending order of id.
local board, rating, player = KEYS[1], ARGV[1], ARGV[2]

local low = redis.call('ZCOUNT', board, '(' .. rating, '+inf')
local high = redis.call('ZCOUNT', board, rating, '+inf')
while low < high do
  local middle = math.floor((low + high) / 2)
  if redis.call('ZREVRANGE', board, middle, middle)[1] >= player then
    low = middle + 1
  else
    high = middle
  end
end
return low

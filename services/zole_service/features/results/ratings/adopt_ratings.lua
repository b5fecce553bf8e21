#!lua
-- Put a draft of the ratings (keys 5 to 8) in the place of those in use (1 to 4), all at once.
-- If tables have been rated that the draft lacks, change nothing and name them instead.
local players, order, draft_players, draft_order = KEYS[1], KEYS[3], KEYS[5], KEYS[7]
local revision = ARGV[1]

-- The client library resends a write whose reply was lost.
if revision ~= '' and redis.call('HGET', players, 'revision') == revision then return {} end
if (redis.call('HGET', draft_players, 'revision') or '') ~= revision then
  return redis.error_reply('ERR the draft of the ratings was lost')
end

local disowned, missing = {}, {}
for i = 2, #ARGV do disowned[ARGV[i]] = true end
for _, place in ipairs(redis.call('ZDIFF', 2, order, draft_order)) do
  if not disowned[place] then missing[#missing + 1] = place end
end
if #missing > 0 then return missing end

-- Players may have been hidden since the draft took them in.
for _, player in ipairs(redis.call('ZINTER', 2, KEYS[6], KEYS[9])) do
  redis.call('ZREM', KEYS[6], player)
end
for i = 1, 4 do
  redis.call('UNLINK', KEYS[i])
  if redis.call('EXISTS', KEYS[i + 4]) == 1 then
    redis.call('RENAME', KEYS[i + 4], KEYS[i])
    redis.call('PERSIST', KEYS[i])
  end
end
return {}

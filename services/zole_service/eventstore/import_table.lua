#!lua
-- Make a finished draft the table's stream, list it, and wake the results feed: all or nothing.
local draft, stream, snapshot, index, due, marks = unpack(KEYS)
local entries, seq, head, state, feed, now, channel, announcement = unpack(ARGV, 1, 8)

if redis.call('EXISTS', stream) == 1 then
  redis.call('DEL', draft)
  return 0
end
if redis.call('XLEN', draft) ~= tonumber(entries) then
  return redis.error_reply('ERR part of the import was lost on the way; run it again')
end
for key, kind in pairs({ [snapshot] = 'hash', [index] = 'zset', [due] = 'zset', [marks] = 'hash' }) do
  local found = redis.call('TYPE', key).ok
  if found ~= kind and found ~= 'none' then
    return redis.error_reply('WRONGTYPE ' .. key .. ' is not a ' .. kind)
  end
end

redis.call('RENAME', draft, stream)
redis.call('PERSIST', stream)
redis.call('HSET', snapshot, 'seq', seq, 'head', head, 'state', state)
for place = 9, #ARGV do redis.call('ZADD', index, 0, ARGV[place]) end
redis.call('ZADD', due, now, feed)
redis.call('HSET', marks, feed, seq)
redis.call('PUBLISH', channel, announcement)
return 1

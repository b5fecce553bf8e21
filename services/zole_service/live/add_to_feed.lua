#!lua
-- Add an item to a feed unless it has been added before, and keep the feed within its bounds.
-- Returns the item's seq, or 0.
local feed, added = unpack(KEYS)
local id, body = unpack(ARGV, 1, 2)
local now, most, oldest = tonumber(ARGV[3]), tonumber(ARGV[4]), ARGV[6]
local function whole(number) return string.format('%.0f', number) end

if redis.call('LPOS', added, id) then return 0 end
local last = redis.call('XREVRANGE', feed, '+', '-', 'COUNT', 1)[1]
local previous = last and tonumber(string.match(last[1], '%d+')) or 0
local seq = whole(math.max(now, previous + 1))

redis.call('XADD', feed, 'MAXLEN', ARGV[4], seq .. '-0', 'h', id, 'p', whole(previous), 'b', body)
redis.call('XTRIM', feed, 'MINID', oldest)
redis.call('LPUSH', added, id)
redis.call('LTRIM', added, 0, whole(2 * most - 1))
redis.call('PEXPIRE', feed, ARGV[5])
redis.call('PEXPIRE', added, ARGV[5])
-- Readers also poll, so a refused announcement must not fail what is already written.
redis.pcall('SPUBLISH', feed, seq)
return tonumber(seq)

#!lua
-- Add a message to a table's chat, and return its seq. Returns 0 for a request that was seen before.
-- A seq is never below the time, so it keeps growing after the chat has expired.
local chat, counter, request = KEYS[1], KEYS[2], KEYS[3]
local message, now, channel, fingerprint, kept, keep_ms, request_ms = unpack(ARGV)

if request and redis.call('EXISTS', request) == 1 then return 0 end
local last = redis.call('XREVRANGE', chat, '+', '-', 'COUNT', 1)[1]
local number = math.max(
  tonumber(now),
  (tonumber(redis.call('GET', counter)) or 0) + 1,  -- The last message may have been erased.
  last and tonumber(string.match(last[1], '%d+')) + 1 or 0  -- A backup's counter may be behind.
)
local seq = string.format('%.0f', number)
redis.call('XADD', chat, 'MAXLEN', kept, seq .. '-0', 'h', seq, 'm', message)
redis.call('PEXPIRE', chat, keep_ms)
redis.call('SET', counter, seq, 'PX', keep_ms)
if request then redis.call('SET', request, fingerprint .. now .. ' ' .. seq, 'PX', request_ms) end
redis.pcall('PUBLISH', channel, seq)
return number

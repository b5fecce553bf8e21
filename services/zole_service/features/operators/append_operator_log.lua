#!lua
-- One more entry of the operator log with its index members, if the log still ends as expected.
local log, index = unpack(KEYS)
local expected, seq, hash, seal, text = unpack(ARGV, 1, 5)

local id = seq .. '-0'
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if (last and last[2][2] or '') ~= expected then
  -- The client library resends a write whose reply was lost.
  local mine = redis.call('XRANGE', log, id, id)[1]
  return mine and mine[2][4] == seal and 1 or 0
end
redis.call('ZCARD', index) -- Fails on a key of another type, before anything is written.

redis.call('XADD', log, id, 'h', hash, 'm', seal, 'e', text)
for i = 6, #ARGV do redis.call('ZADD', index, 0, ARGV[i]) end
return 1

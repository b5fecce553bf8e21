#!lua
-- Remove an item. The last one leaves an empty entry behind, so that the next seq is still higher.
local feed, id = KEYS[1], ARGV[1] .. '-0'

local last = redis.call('XREVRANGE', feed, '+', '-', 'COUNT', 1)[1]
if last and last[1] == id then redis.call('XADD', feed, ARGV[1] .. '-1', 'h', 'erased') end
redis.call('XDEL', feed, id)

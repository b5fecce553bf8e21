#!lua flags=allow-oom
-- Replace all of a stream's entries at once, unless it has changed since it was read: it must have
-- the same last id, and the `witness` entry the same `m`. Each new entry is its id, the number of
-- its names and values, and those. It takes next to no more memory than the old one.
local stream = KEYS[1]
local last_id, witness, witness_mac = unpack(ARGV, 1, 3)

local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
local found = redis.call('XRANGE', stream, witness, witness)[1]
if not last or last[1] ~= last_id or not found or found[2][4] ~= witness_mac then return 0 end

redis.call('DEL', stream)
local at = 4
while at <= #ARGV do
  local size = tonumber(ARGV[at + 1])
  redis.call('XADD', stream, ARGV[at], unpack(ARGV, at + 2, at + 1 + size))
  at = at + 2 + size
end
return 1

#!lua flags=allow-oom
-- Drop an outbox's entries up to and with one that has been handled. If that entry is gone or is
-- another, then a second worker has trimmed it or a failover has lost it, and nothing is dropped.
local outbox = KEYS[1]
local id, mac = unpack(ARGV)

local entry = redis.call('XRANGE', outbox, id, id)[1]
if not entry then return end
for i = 1, #entry[2], 2 do
  if entry[2][i] == 'm' and entry[2][i + 1] ~= mac then return end
end
redis.call('XTRIM', outbox, 'MINID', id)
redis.call('XDEL', outbox, id)

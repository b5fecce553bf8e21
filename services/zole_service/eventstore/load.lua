#!lua flags=no-writes
-- What a process lacks of a history, in one round trip: the time, a remembered request, the number
-- of the last event, where to start ('known', 'snapshot' or 'start'), the entries from there, and
-- the last event's hash if that is news.
local stream, snapshot, quarantine, requests, older_requests = unpack(KEYS)
local known_seq, known_head, request, batch = unpack(ARGV)

local function holds(seq, head)
  local entry = redis.call('XRANGE', stream, seq .. '-0', seq .. '-0')[1]
  return entry ~= nil and entry[2][2] == head
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local remembered = request ~= ''
  and (redis.call('HGET', requests, request) or redis.call('HGET', older_requests, request))
local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
if not last then return { now, remembered, 0, 'start', false, {} } end
local last_seq = tonumber(string.match(last[1], '%d+'))
if redis.call('SISMEMBER', quarantine, stream) == 1 then
  return { now, remembered, last_seq, 'quarantined', false, {} }
end
if last_seq == tonumber(known_seq) and last[2][2] == known_head then
  return { now, remembered, last_seq, 'known', false, {} }
end

-- By hash and not by number: after a failover the same number can be another event.
local base, from, state = 'start', 0, false
if holds(known_seq, known_head) then base, from = 'known', tonumber(known_seq) end
if base == 'start' or last_seq - from > 32 then
  local seq, head = unpack(redis.call('HMGET', snapshot, 'seq', 'head'))
  if seq and string.match(seq, '^%d+$') and tonumber(seq) > from and holds(seq, head) then
    base, from, state = 'snapshot', tonumber(seq), redis.call('HGET', snapshot, 'state')
  end
end
local entries = redis.call('XRANGE', stream, (from + 1) .. '-0', '+', 'COUNT', batch)
return { now, remembered, last_seq, base, state, entries, last[2][2] }

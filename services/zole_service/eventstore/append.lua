#!lua
-- Every change to a history. Lua does not roll back, so all checks come before the first write;
-- the line above makes Redis refuse the whole script when it is out of memory.
--include effects.lua
--include cuts.lua
local expected, seq, head, mac, body, request, answer, state = unpack(ARGV, 1, 8)
local quarantine, cuts, requests, older_requests, permit = unpack(KEYS, 11)
local DAY = 86400000
local id = seq .. '-0'

local moved = last_hash() ~= expected
if moved then
  -- The client library resends a write whose reply was lost.
  local mine = redis.call('XRANGE', stream, id, id)[1]
  if mine and mine[2][4] == mac then return { 'stored' } end
end
if request ~= '' then
  local known = redis.call('HGET', requests, request) or redis.call('HGET', older_requests, request)
  if known then return { 'repeat', known } end
end
if moved then return { 'conflict' } end
-- Both keys are rare, so one command stands for both checks.
if quarantine and redis.call('EXISTS', quarantine, cuts) > 0 then
  if redis.call('SISMEMBER', quarantine, stream) == 1 or not respect_cuts(cuts) then
    return { 'conflict' }
  end
end
if permit and redis.call('EXISTS', permit) == 0 then return { 'conflict' } end
require_types(state)

redis.call('XADD', stream, id, 'h', head, 'm', mac, 'b', body)
if request ~= '' then
  -- A hash takes keys for a day and then keeps them for another, however busy the history is.
  local life = redis.call('PTTL', requests)
  if life >= 0 and life < DAY then
    redis.call('RENAME', requests, older_requests)
    redis.call('PEXPIRE', older_requests, DAY)
  end
  redis.call('HSET', requests, request, answer)
  if life < DAY then redis.call('PEXPIRE', requests, 2 * DAY) end
end

apply_effects(seq, head, state, mac, body)
return { 'stored' }

#!lua
-- Every change to a table. Lua does not roll back, so all checks come before the first write;
-- the line above makes Redis refuse the whole script when it is out of memory.
local stream, snapshot, index, due, marks, attempts, requests, older_requests = unpack(KEYS)
local expected, seq, head, mac, body, request, answer, state = unpack(ARGV, 1, 8)
local plan = cjson.decode(ARGV[9])
local DAY = 86400000

local id = seq .. '-0'
local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
local moved = (last and last[2][2] or '') ~= expected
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
for key, kind in pairs({
  [snapshot] = 'hash', [index] = 'zset', [due] = 'zset', [marks] = 'hash', [attempts] = 'hash',
}) do
  local found = redis.call('TYPE', key).ok
  if found ~= kind and found ~= 'none' then
    return redis.error_reply('WRONGTYPE ' .. key .. ' is not a ' .. kind)
  end
end

redis.call('XADD', stream, id, 'h', head, 'm', mac, 'b', body)
if state ~= '' then redis.call('HSET', snapshot, 'seq', seq, 'head', head, 'state', state) end

if request ~= '' then
  -- A hash takes keys for a day and then keeps them for another, however busy the table is.
  local life = redis.call('PTTL', requests)
  if life >= 0 and life < DAY then
    redis.call('RENAME', requests, older_requests)
    redis.call('PEXPIRE', older_requests, DAY)
  end
  redis.call('HSET', requests, request, answer)
  if life < DAY then redis.call('PEXPIRE', requests, 2 * DAY) end
end

for _, member in ipairs(plan.unlist) do redis.call('ZREM', index, member) end
for _, member in ipairs(plan.list) do redis.call('ZADD', index, 0, member) end

for _, duty in ipairs(plan.clear) do
  redis.call('ZREM', due, duty)
  redis.call('HDEL', marks, duty)
  redis.call('HDEL', attempts, duty)
end
for _, entry in ipairs(plan.set) do
  local duty, at, mark = unpack(entry)
  redis.call('ZADD', due, at, duty)
  redis.call('HSET', marks, duty, mark)
  redis.call('HDEL', attempts, duty)
end
for _, entry in ipairs(plan.feed) do
  -- A feed that is already due or leased keeps its time: its job will see the newer mark.
  local duty, at, mark = unpack(entry)
  redis.call('ZADD', due, 'NX', at, duty)
  redis.call('HSET', marks, duty, mark)
end

for channel, message in pairs(plan.publish) do redis.call('PUBLISH', channel, message) end
return { 'stored' }

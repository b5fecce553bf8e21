#!lua
-- Write again what the append derives from a table's state, unless the table has moved on.
local stream, snapshot, index, due, marks, attempts = unpack(KEYS)
local seq, head, state = unpack(ARGV, 1, 3)
local plan = cjson.decode(ARGV[4])

-- An archived table has a string in its stream's place. It is closed, so it cannot have moved.
if redis.call('TYPE', stream).ok ~= 'string' then
  local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
  if not last or last[2][2] ~= head then return 0 end
end

redis.call('DEL', snapshot)
if state ~= '' then redis.call('HSET', snapshot, 'seq', seq, 'head', head, 'state', state) end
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
return 1

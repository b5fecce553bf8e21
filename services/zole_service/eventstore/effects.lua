-- What follows from a change to a history, for append.lua, import.lua and rederive.lua to include.
-- Their last argument is a Plan of effects.py.
local stream, snapshot, index, due, marks, attempts, outbox, rows, tags, subscribers = unpack(KEYS, 1, 10)
local plan = cjson.decode(ARGV[#ARGV])
if plan.if_subscribed then -- See subscriptions.py.
  local found = redis.call('SMISMEMBER', subscribers, plan.if_subscribed, '*')
  if found[1] + found[2] == 0 then plan.outbox = nil end
end

local function last_hash()
  local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
  return last and last[2][2] or ''
end

-- Lua does not roll back, so call this before the first write. `state` is any new snapshot.
local function require_types(state)
  local kinds = {}
  if plan.schedule or plan.clear then kinds = { [due] = 'zset', [marks] = 'hash', [attempts] = 'hash' } end
  if state ~= '' then kinds[snapshot] = 'hash' end
  if plan.list or plan.unlist then kinds[index] = 'zset' end
  if plan.tag then kinds[tags] = 'zset' end
  if plan.outbox then kinds[outbox] = 'stream' end
  if plan.row or plan.drop_row then kinds[rows] = 'hash' end
  for key, kind in pairs(kinds) do
    local found = redis.call('TYPE', key).ok
    if found ~= kind and found ~= 'none' then
      error(redis.error_reply('WRONGTYPE ' .. key .. ' is not a ' .. kind))
    end
  end
end

local function apply_effects(seq, head, state, mac, body)
  if state ~= '' then redis.call('HSET', snapshot, 'seq', seq, 'head', head, 'state', state) end
  for _, member in ipairs(plan.unlist or {}) do redis.call('ZREM', index, member) end
  for _, member in ipairs(plan.list or {}) do redis.call('ZADD', index, 0, member) end
  for _, member in ipairs(plan.tag or {}) do redis.call('ZADD', tags, 0, member) end
  if plan.row then redis.call('HSET', rows, unpack(plan.row)) end
  if plan.drop_row then redis.call('HDEL', rows, plan.drop_row) end
  for _, task in ipairs(plan.clear or {}) do
    redis.call('ZREM', due, task)
    redis.call('HDEL', marks, task)
    redis.call('HDEL', attempts, task)
  end
  for _, entry in ipairs(plan.schedule or {}) do
    local task, at, mark = unpack(entry)
    redis.call('ZADD', due, at, task)
    redis.call('HSET', marks, task, mark)
    redis.call('HDEL', attempts, task)
  end
  if plan.outbox then
    redis.call('XADD', outbox, '*', 'h', head, 'm', mac or '', 'b', body or '', 'of', plan.outbox)
  end
  -- Readers also poll, so a refused announcement must not fail what is already written.
  if plan.announce then -- As `announced_entry` in entries.py reads it.
    redis.pcall('SPUBLISH', stream, plan.announce .. (body and ' ' .. head .. mac .. body or ''))
  end
  for channel, message in pairs(plan.publish or {}) do redis.pcall('PUBLISH', channel, message) end
end

#!lua flags=allow-oom
-- Take what is due and push it into the future, further each time, so that a lost job is tried
-- again and a failing one breeds no storm. Being atomic, it cannot overwrite a newer due time.
local due, marks, attempts = unpack(KEYS)
local now, limit, first_lease, longest_lease = unpack(ARGV)

local leased = {}
local found = redis.call('ZRANGE', due, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit, 'WITHSCORES')
for i = 1, #found, 2 do
  local task = found[i]
  local attempt = redis.call('HINCRBY', attempts, task, 1)
  local lease = math.min(first_lease * 2 ^ math.min(attempt - 1, 20), tonumber(longest_lease))
  redis.call('ZADD', due, now + lease, task)
  leased[#leased + 1] = { task, redis.call('HGET', marks, task) or '0', attempt }
end
return { leased, redis.call('ZRANGE', due, 0, 0, 'WITHSCORES')[2] or false }

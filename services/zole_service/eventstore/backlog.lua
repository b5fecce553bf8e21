#!lua flags=no-writes
-- A bounded sample of the tasks that have fallen due and are not done, leased or not: each with
-- its time in the sorted set, and its attempts.
local due, _, attempts = unpack(KEYS)
local now, limit = unpack(ARGV)

local found = redis.call('ZRANGE', due, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)
for _, task in ipairs(redis.call('HRANDFIELD', attempts, limit)) do found[#found + 1] = task end
for i, task in ipairs(found) do
  found[i] = { task, redis.call('ZSCORE', due, task) or now, redis.call('HGET', attempts, task) or 0 }
end
return found

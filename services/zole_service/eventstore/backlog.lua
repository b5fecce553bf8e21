#!lua flags=no-writes
-- A bounded sample of the duties that have fallen due and are not done, leased or not: each with
-- its time in the sorted set, and its attempts.
local due, _, attempts = unpack(KEYS)
local now, limit = unpack(ARGV)

local found = redis.call('ZRANGE', due, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)
for _, duty in ipairs(redis.call('HRANDFIELD', attempts, limit)) do found[#found + 1] = duty end
for i, duty in ipairs(found) do
  found[i] = { duty, redis.call('ZSCORE', due, duty) or now, redis.call('HGET', attempts, duty) or 0 }
end
return found

#!lua flags=allow-oom
-- Take up to `wanted` requests from a bucket that holds `size` and refills in `period` ms.
-- The key holds the time at which the bucket will be full again, and expires then.
-- Returns how many were granted and, if none, the milliseconds until there will be one.
local bucket = KEYS[1]
local now, size, period, wanted = unpack(ARGV)
now, period = tonumber(now), tonumber(period)

local each = period / size
local owed = math.min(math.max((tonumber(redis.call('GET', bucket)) or 0) - now, 0), period)
-- The thousandth makes up for rounding in the stored time.
local granted = math.min(tonumber(wanted), math.floor((period - owed) / each + 0.001))
if granted < 1 then return { 0, math.ceil(owed + each - period) } end
owed = owed + granted * each
redis.call('SET', bucket, string.format('%.4f', now + owed), 'PX', math.ceil(owed))
return { granted, 0 }

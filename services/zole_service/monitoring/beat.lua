#!lua
-- An API process can take moves now. If none could for too long, that was an outage.
local beats, outages = unpack(KEYS)
local shortest_gap, shortest_outage, kept = unpack(ARGV)

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local last = tonumber(redis.call('HGET', beats, 'beat'))
-- However many processes beat, only a few beats a second reach the disk.
if last and math.abs(now - last) < tonumber(shortest_gap) then return false end
redis.call('HSET', beats, 'beat', now)
if not last or now - last < tonumber(shortest_outage) then return false end
redis.call('ZADD', outages, now, last)
redis.call('ZREMRANGEBYRANK', outages, 0, -kept - 1)
return { last, now }

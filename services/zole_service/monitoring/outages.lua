#!lua flags=no-writes
-- The last beat, and the outages that ended after a time. Read together, so that a beat is never
-- seen without the outage that it ended.
local beats, outages = unpack(KEYS)
local ended = redis.call('ZRANGE', outages, '(' .. ARGV[1], '+inf', 'BYSCORE', 'WITHSCORES')
return { redis.call('HGET', beats, 'beat'), ended }

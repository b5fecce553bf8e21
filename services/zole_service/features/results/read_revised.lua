#!lua flags=no-writes
-- A whole hash and the sorted set that goes with it, as they are at one moment.
return { redis.call('HGETALL', KEYS[1]), redis.call('ZRANGE', KEYS[2], 0, -1, 'WITHSCORES') }

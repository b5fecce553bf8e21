#!lua flags=no-writes
-- The register's head, the time up to which its books are closed, and its last entry's id.
local stored = redis.call('HMGET', KEYS[1], 'head', 'closed')
local last = redis.call('XREVRANGE', KEYS[2], '+', '-', 'COUNT', 1)[1]
return { stored[1] or '', stored[2] or '0', last and last[1] or '0-0' }

#!lua flags=allow-oom
-- A write that leaves nothing behind, for the WAIT that follows it to wait on.
redis.call('SET', KEYS[1], '')
redis.call('DEL', KEYS[1])

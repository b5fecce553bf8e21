#!lua flags=allow-oom
-- Drop a bundle of entries, and its leaves, now that a file has them.
local entries, archived, leaves = unpack(KEYS)
local number, name, first_kept = unpack(ARGV)
redis.call('HSET', archived, number, name)
redis.call('XTRIM', entries, 'MINID', first_kept)
redis.call('DEL', leaves)

#!lua
-- Take a history out of use, with its due times and its places in lists. It stays as it is.
--include effects.lua
require_types('')
redis.call('SADD', KEYS[11], stream)
apply_effects(0, '', '')

#!lua flags=allow-oom
-- Delete a player's record, and return the names that it had at that very moment.
--include announce_revocation.lua
announce_revocation()
local names = redis.call('HMGET', KEYS[1], 'name', 'former_names')
redis.call('DEL', KEYS[1])
return names

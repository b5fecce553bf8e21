-- Take a player's login away, so that its JWTs no longer stand for them.
--include announce_revocation.lua
announce_revocation()
return redis.call('HDEL', KEYS[1], 'login')

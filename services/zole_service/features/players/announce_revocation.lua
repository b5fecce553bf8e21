-- Tell open streams to check their tokens (live/subscriber.py). Call it before the write, so that
-- no token is revoked unannounced.
local function announce_revocation() redis.call('PUBLISH', 'zole:revocations', '') end

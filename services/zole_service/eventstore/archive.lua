#!lua flags=allow-oom
-- Put a stub in place of a stream that still ends in the archived head. It frees memory.
local stream = KEYS[1]
local head, stub = unpack(ARGV)

if redis.call('TYPE', stream).ok ~= 'stream' then return 0 end
local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
if not last or last[2][2] ~= head then return 0 end
redis.call('SET', stream, stub)
return 1

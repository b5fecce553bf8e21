#!lua
-- Make a finished draft into a history, with all its effects: all or nothing. It returns 0 if the
-- history exists, and false if the shard is frozen just now.
--include effects.lua
--include cuts.lua
local draft, cuts = unpack(KEYS, #KEYS - 1)
local entries, seq, head, state = unpack(ARGV, 1, 4)
if redis.call('EXISTS', stream) == 1 then
  redis.call('DEL', draft)
  return 0
end
if redis.call('XLEN', draft) ~= tonumber(entries) then
  return redis.error_reply('ERR part of the import was lost on the way; run it again')
end
if not respect_cuts(cuts) then return false end
require_types(state)
redis.call('RENAME', draft, stream)
redis.call('PERSIST', stream)
apply_effects(seq, head, state)
return 1

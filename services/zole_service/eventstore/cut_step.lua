#!lua flags=allow-oom
-- One step of a backup's cut on one shard (see cuts.py). Each is safe to repeat. It returns false
-- if the cut's mark has lapsed, so that a write may have gone unnoticed.
local cuts, ends = unpack(KEYS)
local step, cut, life = unpack(ARGV)

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local deadline = string.match(redis.call('HGET', cuts, cut) or '', '%d+')

if step == 'end' then
  redis.call('HDEL', cuts, cut)
  redis.call('DEL', ends)
  return 1
end
if step == 'read' then
  return deadline ~= nil and tonumber(deadline) > now and redis.call('HGETALL', ends)
end
-- A frozen mark that is late but still there has held: the first write past it deletes it.
if step == 'recording' and not deadline then return false end
redis.call('HSET', cuts, cut, string.format('%s %.0f', step, now + life))
if redis.call('PTTL', cuts) < tonumber(life) + 60000 then redis.call('PEXPIRE', cuts, life + 60000) end
return 1

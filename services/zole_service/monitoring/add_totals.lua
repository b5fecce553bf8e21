#!lua flags=allow-oom
-- Add a process's batch of counts to the totals, once however often it is sent.
local totals, last_batch = unpack(KEYS)
if redis.call('SET', last_batch, ARGV[1], 'EX', 3600, 'GET') == ARGV[1] then return end
-- Redis 8 would write HINCRBYFLOAT to its append-only file as HSETEX, which 7.0 cannot load.
for i = 2, #ARGV, 2 do
  local total = (tonumber(redis.call('HGET', totals, ARGV[i])) or 0) + ARGV[i + 1]
  redis.call('HSET', totals, ARGV[i], string.format('%.17g', total))
end

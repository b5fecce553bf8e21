#!lua flags=allow-oom
-- Add a process's batch of counts to the totals, once however often it is sent.
local totals, last_batch = unpack(KEYS)
if redis.call('SET', last_batch, ARGV[1], 'EX', 3600, 'GET') == ARGV[1] then return end
for i = 2, #ARGV, 2 do redis.call('HINCRBYFLOAT', totals, ARGV[i], ARGV[i + 1]) end

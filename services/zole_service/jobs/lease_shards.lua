#!lua flags=allow-oom
-- Renew a worker's lease, and return its shards. It gives up those over its fair share, and takes
-- those of workers whose leases have run out. A lease of 0 ms gives up all.
local workers, owners = unpack(KEYS)
local worker, now, lease, shards = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])

redis.call('ZADD', workers, now + lease, worker)
redis.call('ZREMRANGEBYSCORE', workers, '-inf', now)
if lease == 0 then return {} end
-- Those that were renewed before the clock was set back.
redis.call('ZREMRANGEBYSCORE', workers, now + 2 * lease, '+inf')

local is_alive, alive = {}, redis.call('ZRANGE', workers, 0, -1)
for _, name in ipairs(alive) do is_alive[name] = true end
local share, names = math.ceil(shards / #alive), {}
for shard = 0, shards - 1 do names[shard + 1] = tostring(shard) end

local mine, free = {}, {}
for i, owner in ipairs(redis.call('HMGET', owners, unpack(names))) do
  if owner == worker and #mine < share then
    mine[#mine + 1] = i - 1
  elseif owner == worker then
    redis.call('HDEL', owners, names[i])
  elseif not is_alive[owner] then
    free[#free + 1] = i
  end
end
for n = 1, math.min(#free, share - #mine) do
  redis.call('HSET', owners, names[free[n]], worker)
  mine[#mine + 1] = free[n] - 1
end
redis.call('PEXPIRE', workers, 10 * lease)
redis.call('PEXPIRE', owners, 10 * lease)
return mine

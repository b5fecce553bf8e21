-- How a write to a history respects the backups that are being cut (see cuts.py), for append.lua
-- and import.lua to include. `cuts` is the shard's hash of marks: a cut's id, and "STATE DEADLINE".

-- False while the shard is frozen. Otherwise each cut now knows where the stream ended before it.
local function respect_cuts(cuts)
  local marks, time = redis.call('HGETALL', cuts), redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  for i = 1, #marks, 2 do
    local cut, state, deadline = marks[i], string.match(marks[i + 1], '^(%a+) (%d+)$')
    if not deadline or tonumber(deadline) <= now then
      redis.call('HDEL', cuts, cut) -- This is how its backup learns that a write got past it.
    elseif state == 'frozen' then
      return false
    else
      local ends, last = cuts .. ':' .. cut, redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
      redis.call('HSETNX', ends, stream, last and last[1] or '0-0')
      redis.call('PEXPIREAT', ends, deadline)
    end
  end
  return true
end

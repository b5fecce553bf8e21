#!lua flags=allow-oom
-- After the retry of a set-aside history: if it failed, store the next `due` time. If it succeeded,
-- take the history off the list, unless it has gained a commit since the retry began.
local set_aside = KEYS[1]
local field, retried_version, due = unpack(ARGV)

local stored = redis.call('HGET', set_aside, field)
if not stored then return end
local after, since, version = string.match(stored, '(%d+) (%d+) %d+ (%d+)')
if due ~= '' then
  redis.call('HSET', set_aside, field, table.concat({ after, since, due, version }, ' '))
elseif version == retried_version then
  redis.call('HDEL', set_aside, field)
end

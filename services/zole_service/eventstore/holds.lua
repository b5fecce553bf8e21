#!lua flags=no-writes
-- Whether this server has the entry that ends with this event and this hash.
local id, head = ARGV[1] .. '-0', ARGV[2]
local entry = redis.call('XRANGE', KEYS[1], id, id)[1]
return entry ~= nil and entry[2][2] == head

#!lua flags=no-writes
-- Which of these commands the user's ACL forbids. It runs none of them.
local forbidden = {}
for _, command in ipairs(cjson.decode(ARGV[1])) do
  local is_known, is_allowed = pcall(redis.acl_check_cmd, unpack(command))
  if is_known and not is_allowed then forbidden[#forbidden + 1] = command[1] end
end
return forbidden

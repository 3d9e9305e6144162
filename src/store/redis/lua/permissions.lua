#!lua flags=no-writes
-- Returns those of the pub/sub commands that the ACL denies, and whether a script may read the time and count a queue.
local denied = {}
for _, command in ipairs(input.commands) do
  -- The second channel serves as the message, for the commands that take one.
  if not redis.acl_check_cmd(command, input.channel, input.channel) then denied[#denied + 1] = command end
end
return record{
  denied = denied,
  has_time = redis.pcall('TIME').err and 0 or 1,
  has_zcard = redis.acl_check_cmd('ZCARD', input.channel) and 1 or 0,
}

#!lua flags=allow-oom
local if_at = input.if_at
if if_at then
  local format, head = unpack(redis.call('HMGET', if_at.game, 'format', 'head'))
  if tonumber(format) ~= if_at.format or (head or nil) ~= if_at.head then return end
end
if apply_edits(input.edits) and input.channel then announce(input.channel, '') end

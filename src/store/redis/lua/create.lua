#!lua
local game, log, first_event = input.game, input.log, input.events[1]

if redis.call('EXISTS', game) == 1 then
  -- This create may have been sent twice. An event begins with its commit's tag.
  if redis.call('LINDEX', log, 0) ~= first_event then return 'conflict' end
  -- A WAIT that follows counts only if this connection has written.
  redis.call('LSET', log, 0, first_event)
  return 'applied'
end
if is_in_maintenance(input.sweep) then return 'maintenance' end
if now_in_millis() >= input.latest_arrival then return 'late' end

-- Redis does not roll back, so all that can fail is tried before the first write.
if not (may_edit(input.edits) and redis.acl_check_cmd('DEL', log, input.requests)
    and redis.acl_check_cmd('RPUSH', log, '') and redis.acl_check_cmd('HSET', game, '', '')) then
  return redis.error_reply('NOPERM the ACL forbids part of a create')
end

apply_edits(input.edits)
redis.call('DEL', log, input.requests)
redis.call('RPUSH', log, unpack(input.events))
redis.call('HSET', game, 'format', input.format, 'head', input.head, 'game', input.record, 'state', input.state)
return 'applied'

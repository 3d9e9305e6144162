#!lua
-- Returns 1 if the game is this call's, and 0 if not.
local game, events, requests, queue, listings = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local id, format, head, record, state, event, due, listing, deadline = unpack(ARGV)

if redis.call('EXISTS', game) == 1 then
  if redis.call('LINDEX', events, 0) ~= event then return 0 end
  -- A WAIT that follows counts only if this connection has written.
  redis.call('LSET', events, 0, event)
  return 1
end
if redis.call('TIME')[1] * 1000 > tonumber(deadline) then return 0 end

-- Redis does not roll back, so all that can fail is tried before the first write.
redis.call('ZSCORE', listings, listing)
if not (redis.acl_check_cmd('ZREM', listings, listing) and redis.acl_check_cmd('DEL', events, requests)
    and redis.acl_check_cmd('RPUSH', events, event) and redis.acl_check_cmd('HSET', game, 'head', head)) then
  return redis.error_reply('NOPERM the ACL forbids part of a create')
end

redis.call('ZADD', queue, due, id)
redis.call('ZREM', listings, listing)
redis.call('DEL', events, requests)
redis.call('RPUSH', events, event)
redis.call('HSET', game, 'format', format, 'head', head, 'game', record, 'state', state)
return 1

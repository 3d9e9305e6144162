#!lua
-- Returns 1 if the commit is applied, now or earlier, and 0 if the game has gone another way.
-- old_queue is given only when the game changes queues. The events follow the other arguments.
local game, events, requests, queue, old_queue = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local id, after, version, head, state, due, request, receipt, notice, estimate, tolerance, format =
  unpack(ARGV, 1, 12)

local stored = redis.call('HMGET', game, 'head', 'format')
if stored[2] ~= format then return 0 end
if stored[1] ~= after then
  -- This commit may have been sent twice. An event begins with its commit's tag.
  if redis.call('LINDEX', events, version) ~= ARGV[13] then return 0 end
  -- A WAIT that follows counts only if this connection has written.
  redis.call('LSET', events, version, ARGV[13])
  return 1
end

if estimate ~= '0' then
  local time = redis.call('TIME')
  if math.abs(time[1] * 1000 + time[2] / 1000 - estimate) > tonumber(tolerance) then return 0 end
end

-- Redis does not roll back, so all that can fail is tried before the first write.
if redis.call('LLEN', events) ~= tonumber(version) then
  return redis.error_reply('CORRUPT the log and the state disagree')
end
if request ~= '' and redis.call('HEXISTS', requests, request) == 1 then return 0 end
if old_queue then redis.call('ZSCORE', old_queue, id) end
if not (redis.acl_check_cmd('RPUSH', events, '') and redis.acl_check_cmd('HSET', game, '', '')
    and (not old_queue or redis.acl_check_cmd('ZREM', old_queue, id))) then
  return redis.error_reply('NOPERM the ACL forbids part of a commit')
end

redis.call('ZADD', queue, due, id)
if old_queue then redis.call('ZREM', old_queue, id) end
redis.call('RPUSH', events, unpack(ARGV, 13))
redis.call('HSET', game, 'head', head, 'state', state)
if request ~= '' then redis.call('HSET', requests, request, receipt) end
-- An ACL can deny the channel. Watchers then learn of the commit from the log.
redis.pcall('PUBLISH', game, notice)
return 1

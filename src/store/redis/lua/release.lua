#!lua flags=allow-oom
local stored = redis.call('HMGET', game, 'head', 'game')
if stored[1] ~= head or stored[2] ~= record or not redis.call('ZSCORE', held, id) then return 0 end
if taken_until then
  -- Each newcomer clears out more than its own share.
  local free = redis.call('ZRANGE', taken_ids, '-inf', redis.call('TIME')[1], 'BYSCORE', 'LIMIT', 0, 8)
  if #free > 0 then redis.call('ZREM', taken_ids, unpack(free)) end
  redis.call('ZADD', taken_ids, taken_until, id_digest)
  local key_expiry = math.max(redis.call('PEXPIRETIME', taken_ids), taken_until * 1000)
  redis.call('PEXPIREAT', taken_ids, string.format('%.0f', key_expiry))
end
-- The queue is left last, so that a failure before that brings an archiver back here.
if redis.call('ZSCORE', last_queue, id) then
  redis.call('HSET', game, 'archived', 1)
else
  schedule_departure()
  -- A replica without an archive may have retired the game while it was held.
  redis.call('ZREM', listings, listing)
end
return redis.call('ZREM', held, id)

#!lua flags=allow-oom
local stored = redis.call('HMGET', game, 'head', 'archived')
if stored[1] ~= head or not redis.call('ZSCORE', last_queue, id) then return 0 end
-- The queues are left last, so that a failure before that brings the sweep back here.
if not redis.call('ZSCORE', held, id) then
  if stored[2] then schedule_departure() else expire_at(expiry, listings) end
end
if outbox ~= last_queue then redis.call('ZREM', outbox, id) end
return redis.call('ZREM', last_queue, id)

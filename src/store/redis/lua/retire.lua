#!lua flags=allow-oom
local head, is_archived = unpack(redis.call('HMGET', keys.game, 'head', 'archived'))
if head ~= input.head or not redis.call('ZSCORE', keys.outbox, input.id) then return end
if not redis.call('ZSCORE', keys.held, input.id) then
  if is_archived then queue_removal() else expire_at(input.expiry, keys.listings) end
end
-- The queue is left last, so that a failure before that brings the sweep back here.
redis.call('ZREM', keys.outbox, input.id)

#!lua flags=allow-oom
local head, game_record, annulment = unpack(redis.call('HMGET', keys.game, 'head', 'game', 'annulment'))
if head ~= input.head or game_record ~= input.record or (annulment or '') ~= input.annulment then return end
if not redis.call('ZSCORE', keys.held, input.id) then return end

local taken = input.taken_id
if taken then
  -- Each newcomer clears out more than its own share.
  local free = redis.call('ZRANGE', taken.set, '-inf', redis.call('TIME')[1], 'BYSCORE', 'LIMIT', 0, 8)
  if #free > 0 then redis.call('ZREM', taken.set, unpack(free)) end
  redis.call('ZADD', taken.set, taken.until_second, taken.digest)
  local set_expiry = math.max(redis.call('PEXPIRETIME', taken.set), taken.until_second * 1000)
  redis.call('PEXPIREAT', taken.set, string.format('%.0f', set_expiry))
end

if redis.call('ZSCORE', keys.outbox, input.id) then
  redis.call('HSET', keys.game, 'archived', 1)
else
  queue_removal()
  -- A replica without an archive may have retired the game while it was held.
  redis.call('ZREM', keys.listings, input.listing)
end
-- The queue is left last, so that a failure before that brings an archiver back here.
redis.call('ZREM', keys.held, input.id)

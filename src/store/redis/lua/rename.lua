#!lua flags=allow-oom
local keys, old, new = input.keys, input.old, input.new

local format, head, game_record, state = unpack(redis.call('HMGET', keys.game, 'format', 'head', 'game', 'state'))
local is_old = game_record == old.record and state == old.state
-- This may have been sent twice. It then writes again, for the sake of a WAIT.
local is_new = game_record == new.record and state == new.state
if tonumber(format) ~= input.format or head ~= input.head or not (is_old or is_new) then return 'conflict' end
if redis.call('ZSCORE', keys.outbox, input.id) then return 'unpublished' end
if redis.call('ZSCORE', keys.held, input.id) then return 'unarchived' end
local indexing_due = tonumber(redis.call('ZSCORE', input.indexing, old.listing))
local is_due_or_leased = indexing_due and indexing_due <= now_in_millis() + input.lease
if is_due_or_leased then return 'unindexed' end

-- The records come last, so that a failure before them brings the erasure back here.
for _, queue in ipairs({keys.listings, keys.archived_listings, input.indexing}) do
  local due = redis.call('ZSCORE', queue, old.listing)
  if due and new.listing ~= old.listing then
    redis.call('ZADD', queue, due, new.listing)
    redis.call('ZREM', queue, old.listing)
  end
end
redis.call('HSET', keys.game, 'game', new.record, 'state', new.state)
return 'done'

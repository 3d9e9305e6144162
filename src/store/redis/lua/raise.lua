#!lua flags=allow-oom
-- Raises a game of format 1. See `migrations.rs`.
local game, id, old = input.game, input.id, input.old
local format, head, state = unpack(redis.call('HMGET', game, 'format', 'head', 'state'))
if format ~= '1' or head ~= input.head or state ~= old.state then return end

-- A game is in one of these until it is retired. An entry in the old outbox alone is spent.
local is_waiting = redis.call('ZSCORE', old.deadlines, id) or redis.call('ZSCORE', old.bot_turns, id)
local is_held = redis.call('ZSCORE', old.held, id)

-- Redis does not roll back, so the game joins its new queues first, and leaves the old ones last.
if is_waiting then redis.call('ZADD', input.queue, input.due, id) end
if is_held then redis.call('ZADD', input.held, now_in_millis(), id) end
redis.call('HSET', game, 'format', input.format, 'state', input.state)
for _, queue in ipairs({old.deadlines, old.bot_turns, old.outbox, old.held}) do redis.call('ZREM', queue, id) end

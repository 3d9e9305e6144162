#!lua flags=allow-oom
local keys = input.keys
local head, is_archived = unpack(redis.call('HMGET', keys.game, 'head', 'archived'))
if head ~= input.head or is_archived or not redis.call('ZSCORE', keys.outbox, input.id) then return end
redis.call('ZADD', keys.held, 'NX', now_in_millis(), input.id)

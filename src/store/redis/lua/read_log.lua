#!lua flags=no-writes
-- KEYS: game, events. ARGV: first and last index.
local time = redis.call('TIME')
local game = redis.call('HMGET', KEYS[1], 'format', 'head', 'game', 'state')
return {time, game, redis.call('LRANGE', KEYS[2], ARGV[1], ARGV[2])}

#!lua flags=no-writes
-- KEYS: game, and with a request key also requests. ARGV: the request key.
local time = redis.call('TIME')
local game = redis.call('HMGET', KEYS[1], 'format', 'head', 'game', 'state')
local receipt = KEYS[2] and redis.call('HGET', KEYS[2], ARGV[1]) or false
return {time, game, receipt}

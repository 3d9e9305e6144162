#!lua
-- KEYS: game, queue. ARGV: id, until.
if redis.call('EXISTS', KEYS[1]) == 1 then
  return redis.call('ZADD', KEYS[2], 'XX', ARGV[2], ARGV[1])
end
return redis.call('ZREM', KEYS[2], ARGV[1])

#!lua flags=allow-oom
-- ARGV: the name.
if redis.call('HEXISTS', timeouts, ARGV[1]) == 0 then return 0 end
if redis.call('EXISTS', stream) == 1 then redis.call('XGROUP', 'DESTROY', stream, ARGV[1]) end
redis.call('HDEL', timeouts, ARGV[1])
wake_consumers()
return 1

#!lua flags=allow-oom
if redis.call('HEXISTS', timeouts, name) == 0 then return 0 end
if redis.call('EXISTS', stream) == 1 then redis.call('XGROUP', 'DESTROY', stream, name) end
redis.call('HDEL', timeouts, name)
announce(stream, '')
return 1

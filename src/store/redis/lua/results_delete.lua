#!lua flags=allow-oom
if redis.call('HEXISTS', timeouts, input.name) == 0 then return 0 end
if redis.call('EXISTS', stream) == 1 then redis.call('XGROUP', 'DESTROY', stream, input.name) end
redis.call('HDEL', timeouts, input.name)
announce(stream, '')
return 1

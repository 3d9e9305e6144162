#!lua flags=allow-oom
if redis.call('HEXISTS', timeouts, name) == 0 then return 0 end
if #ids > 0 and redis.call('XACK', stream, name, unpack(ids)) > 0 then announce(stream, '') end
return 1

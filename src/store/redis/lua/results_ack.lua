#!lua flags=allow-oom
if redis.call('HEXISTS', timeouts, input.name) == 0 then return 0 end
if #input.ids > 0 and redis.call('XACK', stream, input.name, unpack(input.ids)) > 0 then announce(stream, '') end
return 1

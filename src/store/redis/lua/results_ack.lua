#!lua flags=allow-oom
-- ARGV: the name, then the ids.
if redis.call('HEXISTS', timeouts, ARGV[1]) == 0 then return 0 end
if #ARGV > 1 and redis.call('XACK', stream, unpack(ARGV)) > 0 then wake_consumers() end
return 1

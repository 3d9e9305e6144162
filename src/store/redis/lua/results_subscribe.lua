#!lua
local name, timeout, most = ARGV[1], ARGV[2], tonumber(ARGV[3])
if redis.call('HEXISTS', timeouts, name) == 0 and redis.call('HLEN', timeouts) >= most then return 0 end
local created = redis.pcall('XGROUP', 'CREATE', stream, name, '0', 'MKSTREAM')
if created.err and not string.find(created.err, 'BUSYGROUP') then return created end
redis.call('HSET', timeouts, name, timeout)
return 1

#!lua flags=allow-oom
-- It works on a full Redis, since a consumer that starts is how room is made.
local is_new = redis.call('HEXISTS', timeouts, input.name) == 0
if is_new and redis.call('HLEN', timeouts) >= input.most_subscriptions then return 0 end
local created = redis.pcall('XGROUP', 'CREATE', stream, input.name, '0', 'MKSTREAM')
if created.err and not string.find(created.err, 'BUSYGROUP') then return created end
redis.call('HSET', timeouts, input.name, input.timeout)
return 1

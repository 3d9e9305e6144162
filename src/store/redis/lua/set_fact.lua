#!lua flags=allow-oom
local facts, name = input.facts, input.name
if not input.value then return redis.call('HDEL', facts, name) end
local value = input.keeps_old and redis.call('HGET', facts, name) or input.value
-- Written even if it is there: a WAIT that follows counts only if this connection has written.
redis.call('HSET', facts, name, value)
if input.expiry then redis.call('PEXPIREAT', facts, input.expiry) end
return value

#!lua flags=allow-oom
if not value then return redis.call('HDEL', facts, name) end
if keeps_old == '1' then value = redis.call('HGET', facts, name) or value end
-- Written even if it is there: a WAIT that follows counts only if this connection has written.
redis.call('HSET', facts, name, value)
return value

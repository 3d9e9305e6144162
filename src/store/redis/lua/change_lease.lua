#!lua flags=allow-oom
-- Returns the lease's count of writes, or nil once it has been revoked.
if input.revokes then redis.call('HDEL', input.counts, input.id) end
local writes = input.opens and 0 or tonumber(redis.call('HGET', input.counts, input.id))
if not writes then return false end
redis.call('ZADD', input.queue, now_in_millis() + input.length, input.id)
if input.opens then redis.call('HSET', input.counts, input.id, 0) end
return writes

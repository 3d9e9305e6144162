#!lua flags=allow-oom
-- Returns the lease's count of writes, or nil once it has been revoked.
local counts, id = input.counts, input.id
local now = now_in_millis()
if input.change == 'open' then
  redis.call('ZADD', input.queue, now + input.length, id)
  redis.call('HSET', counts, id, 0)
elseif input.change == 'renew' then
  if redis.call('HEXISTS', counts, id) == 1 then redis.call('ZADD', input.queue, now + input.length, id) end
elseif (tonumber(redis.call('ZSCORE', input.queue, id)) or 0) <= now + input.claim_lease then
  -- To revoke. A claim puts the lapse off by `claim_lease`, so a later time shows a renewal since.
  redis.call('HDEL', counts, id)
end
return redis.call('HGET', counts, id)

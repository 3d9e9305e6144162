#!lua flags=allow-oom
-- Rewrites an event as it is, so that a WAIT on this connection covers it.
-- Returns 0 if the log has no such event.
local event = redis.call('LINDEX', input.log, input.index)
if not event or string.sub(event, 1, 4) ~= input.tag then return 0 end
redis.call('LSET', input.log, input.index, event)
return 1

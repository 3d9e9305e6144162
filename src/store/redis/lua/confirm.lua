#!lua
-- Rewrites an event as it is, so that a WAIT on this connection covers it.
-- KEYS: events. ARGV: its index and tag. Returns 0 if the log has no such event.
local event = redis.call('LINDEX', KEYS[1], ARGV[1])
if not event or string.sub(event, 1, 4) ~= ARGV[2] then return 0 end
redis.call('LSET', KEYS[1], ARGV[1], event)
return 1

#!lua flags=allow-oom
local now = now_in_millis()
record_outage(redis.call('HGET', sweep, 'outages'), now - length, now)
return 1

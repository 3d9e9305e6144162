#!lua flags=allow-oom
local now = now_in_millis()
record_outage(redis.call('HGET', input.sweep, 'outages'), now - input.length, now)
return 1

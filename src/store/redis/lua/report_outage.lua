#!lua flags=allow-oom
local now = now_in_millis()
record_outage(now - input.length, now, now)
return 1

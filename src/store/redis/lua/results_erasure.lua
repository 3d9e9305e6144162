#!lua flags=allow-oom
local now = now_in_millis()
redis.call('ZADD', input.erasure_times, now, input.player_digest)
redis.call('HSET', input.erasures, input.player_digest, string.format('%.0f %s', now, input.pseudonym))
return 1

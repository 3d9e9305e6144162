#!lua flags=allow-oom
local now = now_in_millis()
redis.call('ZADD', erasure_times, now, player_digest)
redis.call('HSET', erasures, player_digest, string.format('%.0f %s', now, pseudonym))
return 1

#!lua
-- Times here are microseconds. Each note gets one of its own, so that a reader can page by them.
local noted = tonumber(redis.call('ZSCORE', late, entry))
if not noted or not unless_since or noted < tonumber(unless_since) then
  local time = redis.call('TIME')
  local last = tonumber(redis.call('ZRANGE', late, -1, -1, 'WITHSCORES')[2]) or 0
  redis.call('ZADD', late, math.max(time[1] * 1000000 + time[2], last + 1), entry)
end
-- This also gives a WAIT a write to wait for.
return redis.call('PEXPIREAT', late, now_in_millis() + lifetime)

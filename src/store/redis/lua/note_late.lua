#!lua
-- Times here are microseconds. Each note gets one of its own, so that a reader can page by them.
local noted = tonumber(redis.call('ZSCORE', input.late, input.entry))
if not noted or not input.unless_since or noted < input.unless_since then
  local time = redis.call('TIME')
  local last = tonumber(redis.call('ZRANGE', input.late, -1, -1, 'WITHSCORES')[2]) or 0
  redis.call('ZADD', input.late, math.max(time[1] * 1000000 + time[2], last + 1), input.entry)
end
-- This also gives a WAIT a write to wait for.
return redis.call('PEXPIREAT', input.late, now_in_millis() + input.lifetime)

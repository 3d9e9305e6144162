#!lua
local game, field, now = input.game, 'signals:' .. input.seat, now_in_millis()

-- `paid` is when an interval will have passed for each signal that the seat has sent.
local head, paid = unpack(redis.call('HMGET', game, 'head', field))
if not head then return 1 end
local later = math.max(now, tonumber(paid) or 0) + input.interval
local latest = now + input.interval * input.burst
if later > latest then
  -- This forgives what a clock that was set back has added.
  if tonumber(paid) > latest then redis.call('HSET', game, field, latest) end
  return 0
end
redis.call('HSET', game, field, later)
announce(game, input.notice)
return 1

#!lua
local now = now_in_millis()
local stored = redis.call('HMGET', input.sweep, 'beat', 'turn', 'outages', 'maintenance_end')
local last_beat, last_shift, outages = tonumber(stored[1]), tonumber(stored[2]), stored[3]
local maintenance_end = tonumber(stored[4])
local unvisited_for = now - (last_beat or now)

-- Whatever was queued before the clock was set back would wait that much too long. What is then claimed
-- too soon is put back.
local function bring_forward(by)
  for _, queue in ipairs(input.queues) do
    local scored = redis.call('ZRANGE', queue, 0, -1, 'WITHSCORES')
    for at = 1, #scored, 2 do redis.call('ZADD', queue, scored[at + 1] - by, scored[at]) end
  end
end

if maintenance_end and maintenance_end <= now then outages, maintenance_end = end_maintenance(now), nil end
if math.abs(unvisited_for) >= input.shortest_outage then
  outages = record_outage(math.min(last_beat, now), now, now)
  last_shift = now
  redis.call('HSET', input.sweep, 'resumed', now, 'turn', now)
  if unvisited_for < 0 then bring_forward(-unvisited_for) end
end

local until_shift = false
if input.shift then
  local booked_until = not input.shift.is_first and last_shift or now
  until_shift = math.min(math.max(booked_until - now, 0) + input.shift.length, input.shift.longest_wait)
  redis.call('HSET', input.sweep, 'beat', now, 'turn', now + until_shift)
elseif last_beat ~= now then
  redis.call('HSET', input.sweep, 'beat', now)
end
return record{
  time = now,
  outages = outages or '',
  unvisited_for = math.max(unvisited_for, 0),
  until_shift = until_shift,
  maintenance_end = maintenance_end,
}

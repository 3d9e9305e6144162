#!lua flags=allow-oom
-- Returns ids and records, or nil if there is no such subscription.
local name, consumer, limit = input.name, input.consumer, input.limit
local timeout = tonumber(redis.call('HGET', timeouts, name))
if not timeout then return false end

local held = 0
for _, holder in ipairs(redis.call('XPENDING', stream, name)[4] or {}) do
  if holder[1] == consumer then held = tonumber(holder[2]) end
end
local room, taken = input.max_unacked - held, {}

local function take(entries)
  for _, entry in ipairs(entries) do taken[#taken + 1] = {entry[1], entry[2][2] or ''} end
end

if input.reclaim then
  local ids = {}
  for _, own in ipairs(redis.call('XPENDING', stream, name, 'IDLE', timeout + input.own_delay, '-', '+', limit, consumer)) do
    ids[#ids + 1] = own[1]
  end
  for _, any in ipairs(redis.call('XPENDING', stream, name, 'IDLE', timeout, '-', '+', limit + held)) do
    if any[2] ~= consumer and room > 0 and #ids < limit then
      ids[#ids + 1], room = any[1], room - 1
    end
  end
  if #ids > 0 then take(redis.call('XCLAIM', stream, name, consumer, 0, unpack(ids))) end
end

room = math.min(room, limit - #taken)
if room > 0 then
  local read = redis.call('XREADGROUP', 'GROUP', name, consumer, 'COUNT', room, 'STREAMS', stream, '>')
  if read then take(read[1][2]) end
end
return taken

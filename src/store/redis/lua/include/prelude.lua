-- Every script begins with this. `input` is the record that its caller has built, in which times and
-- durations are milliseconds.
local input = cmsgpack.unpack(ARGV[1])

local function now_in_millis()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function is_in_maintenance(sweep)
  local ends = redis.call('HGET', sweep, 'maintenance_end')
  return ends and now_in_millis() < tonumber(ends)
end

-- Redis would drop a table's named fields from a reply, so they go as names and values in turn.
local function record(fields)
  local flat = {}
  for name, value in pairs(fields) do
    flat[#flat + 1] = name
    flat[#flat + 1] = value
  end
  return flat
end

-- An ACL can deny it, and listeners then find the change by reading.
local function announce(channel, message)
  if input.pubsub ~= 'sharded' then redis.pcall('PUBLISH', channel, message) end
  if input.pubsub ~= 'broadcast' then redis.pcall('SPUBLISH', channel, message) end
end

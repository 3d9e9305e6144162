-- A partition's latest outages, oldest first. Each is stored as a start and an end in 8 bytes.
local function read_outages(packed)
  local outages = {}
  for at = 1, #(packed or '') - 15, 16 do
    local start, finish = struct.unpack('>I8I8', packed, at)
    outages[#outages + 1] = {start = start, finish = finish}
  end
  return outages
end

-- Joins the closest two, or else forgets the oldest.
local function make_room(outages)
  local closest, least_gap = nil, input.joinable_gap
  for at = 1, #outages - 1 do
    local gap = outages[at + 1].start - outages[at].finish
    if gap < least_gap then closest, least_gap = at, gap end
  end
  if closest then outages[closest + 1].start = outages[closest].start end
  table.remove(outages, closest or 1)
end

-- Records an outage, and returns them all. It takes in each that ends after its start, and cuts off any
-- that a clock which was set back has left in the future.
local function record_outage(start, finish, now)
  local outages = read_outages(redis.call('HGET', input.sweep, 'outages'))
  while #outages > 0 and outages[#outages].finish >= start do
    local other = table.remove(outages)
    start, finish = math.min(start, other.start), math.max(finish, other.finish)
  end
  outages[#outages + 1] = {start = start, finish = math.min(finish, now)}
  if #outages > input.outages_kept then make_room(outages) end
  local packed = ''
  for _, outage in ipairs(outages) do packed = packed .. struct.pack('>I8I8', outage.start, outage.finish) end
  redis.call('HSET', input.sweep, 'outages', packed)
  return packed
end

-- Makes an outage of the partition's maintenance, and returns them all.
local function end_maintenance(now)
  local start, finish = unpack(redis.call('HMGET', input.sweep, 'maintenance_start', 'maintenance_end'))
  local outages = record_outage(math.min(start, now), tonumber(finish), now)
  redis.call('HSET', input.sweep, 'resumed', now)
  redis.call('HDEL', input.sweep, 'maintenance_start', 'maintenance_end')
  return outages
end

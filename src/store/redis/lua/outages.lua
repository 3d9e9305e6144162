-- A partition's latest outages, oldest first. Each is stored as a start and an end in 8 bytes.
local function read_outages(packed)
  local outages = {}
  for at = 1, #(packed or '') - 15, 16 do
    local start, finish = struct.unpack('>I8I8', packed, at)
    outages[#outages + 1] = {start = start, finish = finish}
  end
  return outages
end

-- Records an outage that ends now, and returns them all. It takes in each that it overlaps, and so
-- also cuts off any that a clock which was set back has left in the future.
local function record_outage(packed, start, now)
  local outages = read_outages(packed)
  while #outages > 0 and outages[#outages].finish >= start do
    start = math.min(start, table.remove(outages).start)
  end
  local earlier = string.sub(packed or '', 1, 16 * #outages)
  packed = string.sub(earlier .. struct.pack('>I8I8', start, now), -16 * outages_kept)
  redis.call('HSET', sweep, 'outages', packed)
  return packed
end

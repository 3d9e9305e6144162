#!lua
-- Times are milliseconds. game_prefix and an id make a game's key, which is in this same slot.
local sweep, due, bots, listings = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local game_prefix = ARGV[1]
local format, lease, heartbeat, shortest_outage, outages_kept =
  tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
local MOST_SKIPPED = 1024

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local last = tonumber(redis.call('HGET', sweep, 'beat'))
if last and now - last >= shortest_outage then
  local outages = (redis.call('HGET', sweep, 'outages') or '') .. struct.pack('>I8I8', last, now)
  redis.call('HSET', sweep, 'outages', string.sub(outages, -16 * outages_kept))
end
if not last or math.abs(now - last) >= heartbeat then redis.call('HSET', sweep, 'beat', now) end

local function is_newer(id)
  local stored = redis.pcall('HGET', game_prefix .. id, 'format')
  return (type(stored) == 'string' and tonumber(stored) or 0) > format
end

local function take(queue, quota, holds_games)
  local taken, skipped = {}, 0
  while #taken < quota and skipped < MOST_SKIPPED do
    local members = redis.call('ZRANGE', queue, '-inf', now, 'BYSCORE', 'LIMIT', skipped, quota - #taken)
    if #members == 0 then break end
    for _, member in ipairs(members) do
      if holds_games and is_newer(member) then
        skipped = skipped + 1
      else
        redis.call('ZADD', queue, now + lease, member)
        taken[#taken + 1] = member
      end
    end
  end
  return taken
end

local games = take(due, tonumber(ARGV[7]), true)
local outages = #games > 0 and redis.call('HGET', sweep, 'outages') or ''
return {games, take(bots, tonumber(ARGV[8]), true), take(listings, tonumber(ARGV[9]), false), outages}

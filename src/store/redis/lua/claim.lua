#!lua
-- Returns the ids taken from each of the queues, the expired and the unindexed listings taken, the
-- outages, whether more may be due, and three spans: since the last visit, until this replica's next
-- turn, and until the next deadline.
local MOST_SET_ASIDE = 1024

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local lease_end = now + lease
local has_more = false

local last_beat, last_turn, outages = unpack(redis.call('HMGET', sweep, 'beat', 'turn', 'outages'))
local unvisited_for = now - (tonumber(last_beat) or now)

local function record_outage()
  outages = string.sub((outages or '') .. struct.pack('>I8I8', last_beat, now), -16 * outages_kept)
  redis.call('HSET', sweep, 'outages', outages)
end

-- Leaves the heartbeat, and books the turn after the last one booked. Returns the wait for that.
local function beat()
  if visit == 'extra' then
    if unvisited_for ~= 0 or not last_beat then redis.call('HSET', sweep, 'beat', now) end
    return false
  end
  local booked_until = visit == 'turn' and tonumber(last_turn) or now
  local wait = math.min(math.max(booked_until - now, 0) + turn_length, tonumber(longest_wait))
  redis.call('HSET', sweep, 'beat', now, 'turn', now + wait)
  return wait
end

-- Leases up to `most` members that are due. `sets_aside` may move one out of the way instead, and
-- that one does not count.
local function take(queue, most, leased_until, sets_aside)
  local taken, set_aside = {}, 0
  most = tonumber(most)
  while #taken < most do
    local wanted = most - #taken
    local members = redis.call('ZRANGE', queue, '-inf', now, 'BYSCORE', 'LIMIT', 0, wanted)
    for _, member in ipairs(members) do
      if sets_aside and sets_aside(member) then
        set_aside = set_aside + 1
      else
        redis.call('ZADD', queue, leased_until, member)
        taken[#taken + 1] = member
      end
    end
    if #members < wanted then break end
    if #taken == most or set_aside >= MOST_SET_ASIDE then
      has_more = true
      break
    end
  end
  return taken
end

-- Format 1 mirrors its outbox among its deadlines, where the first release looks for results.
local mirror, mirrored_outbox = queues[1], queues[3]

local function is_mirrored(id)
  return redis.pcall('HEXISTS', game_prefix .. id, 'mirrored') == 1
end

-- The first release publishes a result without clearing the outbox.
local function drop_if_published(id)
  if is_mirrored(id) and redis.call('ZSCORE', mirror, id) then return false end
  redis.call('ZREM', mirrored_outbox, id)
  return true
end

-- A result that the outbox has not got round to must not take a deadline's place.
local function put_off_if_result(id)
  if not is_mirrored(id) then return false end
  redis.call('ZADD', mirrored_outbox, 'NX', now, id)
  redis.call('ZADD', mirror, now + mirror_delay, id)
  return true
end

local function earliest(queue)
  return tonumber(redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2]) or math.huge
end

local next_deadline = math.huge

local function take_deadlines(queue)
  local taken, first = {}, earliest(queue)
  if first <= now then
    taken = take(queue, most_deadlines, now + deadline_lease, queue == mirror and put_off_if_result)
    first = earliest(queue)
  end
  next_deadline = math.min(next_deadline, first)
  return taken
end

local function take_results(outbox)
  if outbox ~= mirrored_outbox then return take(outbox, most_results, lease_end) end
  local taken = take(outbox, most_results, lease_end, drop_if_published)
  for _, id in ipairs(taken) do redis.call('ZADD', mirror, lease_end, id) end
  return taken
end

if unvisited_for >= tonumber(shortest_outage) then record_outage() end
local until_turn = beat()

-- In a quiet partition only the first queue has members, and one command shows that.
local has_others = redis.call('EXISTS', unindexed, unpack(queues, 2)) > 0
local taken, has_deadlines = {}, false
for first = 1, #queues, 3 do
  local deadline_queue, bot_queue, outbox = unpack(queues, first, first + 2)
  local results = has_others and take_results(outbox) or {}
  local deadlines = (has_others or first == 1) and take_deadlines(deadline_queue) or {}
  local bot_turns = has_others and take(bot_queue, most_bot_turns, lease_end) or {}
  taken[first], taken[first + 1], taken[first + 2] = deadlines, bot_turns, results
  has_deadlines = has_deadlines or #deadlines > 0
end

local to_index = has_others and take(unindexed, most_listings, lease_end) or {}
local expired = take(listings, most_listings, lease_end)
for _, listing in ipairs(take(archived_listings, most_listings, lease_end)) do
  redis.call('ZADD', listings, lease_end, listing)
  redis.call('ZREM', archived_listings, listing)
  expired[#expired + 1] = listing
end

local until_deadline = next_deadline < math.huge and math.max(next_deadline - now, 0)
local spans = {math.max(unvisited_for, 0), until_turn, until_deadline}
return {taken, expired, to_index, has_deadlines and outages or '', has_more and 1 or 0, spans}

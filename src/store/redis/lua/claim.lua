#!lua
-- Returns the ids taken from each of the queues, the expired and the unindexed listings taken, the
-- lapsed hosts taken, the outages, whether more may be due, and three spans: since the last visit,
-- until this replica's next turn, and until the next deadline or check.
local MOST_SET_ASIDE = 1024
local QUEUES_A_FORMAT = 4

local queues = {unpack(queues_and_held, 1, formats * QUEUES_A_FORMAT)}

local now = now_in_millis()
local lease_end = now + lease
local has_more = false

local last_beat, last_turn, outages = unpack(redis.call('HMGET', sweep, 'beat', 'turn', 'outages'))
local unvisited_for = now - (tonumber(last_beat) or now)

-- Whatever was queued before the clock was set back would wait that much too long. What is then claimed
-- too soon is put back.
local function bring_forward(by)
  for _, queue in ipairs({unindexed, hosts, news, unpack(queues_and_held)}) do
    local scored = redis.call('ZRANGE', queue, 0, -1, 'WITHSCORES')
    for at = 1, #scored, 2 do redis.call('ZADD', queue, scored[at + 1] - by, scored[at]) end
  end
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

-- The first release publishes a result without clearing the outbox.
local function drop_if_published(id)
  if is_mirrored(mirror, id) then return false end
  redis.call('ZREM', mirrored_outbox, id)
  return true
end

-- A result that the outbox has not got round to must not take a deadline's place.
local function put_off_if_result(id)
  if not is_mirrored(mirror, id) then return false end
  redis.call('ZADD', mirrored_outbox, 'NX', now, id)
  redis.call('ZADD', mirror, mirrored(now + mirror_delay), id)
  return true
end

local function earliest(queue)
  return tonumber(redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2]) or math.huge
end

local next_deadline = math.huge

local function take_timely(queue, leased_until)
  local taken, first = {}, earliest(queue)
  if first <= now then
    taken = take(queue, most_deadlines, leased_until, queue == mirror and put_off_if_result)
    first = earliest(queue)
  end
  next_deadline = math.min(next_deadline, first)
  return taken
end

local function take_results(outbox)
  if outbox ~= mirrored_outbox then return take(outbox, most_results, lease_end) end
  local taken = take(outbox, most_results, lease_end, drop_if_published)
  for _, id in ipairs(taken) do redis.call('ZADD', mirror, mirrored(lease_end), id) end
  return taken
end

-- After an outage, every host gets a whole lease's time to renew.
local function take_lapsed()
  if earliest(hosts) > now then return {} end
  local latest = table.remove(read_outages(outages))
  if latest and now < latest.finish + host_lease then return {} end
  local lapsed = take(hosts, most_deadlines, lease_end)
  if #lapsed > 0 then redis.call('HDEL', leases, unpack(lapsed)) end
  return lapsed
end

if math.abs(unvisited_for) >= tonumber(shortest_outage) then
  outages = record_outage(outages, math.min(last_beat, now), now)
  last_turn = now
  redis.call('HSET', sweep, 'resumed', now, 'turn', now)
  if unvisited_for < 0 then bring_forward(-unvisited_for) end
end
local until_turn = beat()

-- In a quiet partition only the first queue has members, and one command shows that.
local has_others = redis.call('EXISTS', hosts, unindexed, unpack(queues, 2)) > 0
local taken, needs_outages = {}, false
for first = 1, #queues, QUEUES_A_FORMAT do
  local deadline_queue, bot_queue, outbox, check_queue = unpack(queues, first, first + 3)
  local has_more_than_deadlines = has_others and redis.call('EXISTS', bot_queue, outbox, check_queue) > 0
  local results = has_more_than_deadlines and take_results(outbox) or {}
  local deadlines = (has_others or first == 1) and take_timely(deadline_queue, now + deadline_lease) or {}
  local bot_turns = has_more_than_deadlines and take(bot_queue, most_bot_turns, lease_end) or {}
  local checks = has_more_than_deadlines and take_timely(check_queue, lease_end) or {}
  taken[first], taken[first + 1], taken[first + 2], taken[first + 3] = deadlines, bot_turns, results, checks
  needs_outages = needs_outages or #deadlines > 0 or #checks > 0
end

local lapsed = has_others and take_lapsed() or {}
local to_index = has_others and take(unindexed, most_listings, lease_end) or {}
local expired = take(listings, most_listings, lease_end)
for _, listing in ipairs(take(archived_listings, most_listings, lease_end)) do
  redis.call('ZADD', listings, lease_end, listing)
  redis.call('ZREM', archived_listings, listing)
  expired[#expired + 1] = listing
end

local until_deadline = next_deadline < math.huge and math.max(next_deadline - now, 0)
local spans = {math.max(unvisited_for, 0), until_turn, until_deadline}
return {taken, expired, to_index, lapsed, needs_outages and outages or '', has_more and 1 or 0, spans}

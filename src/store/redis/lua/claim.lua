#!lua flags=allow-oom
-- Leases what is due, and returns a record for each queue that is not empty.
local now = now_in_millis()

local function first_due(queue)
  return tonumber(redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2])
end

local function lease(demand)
  local items = redis.call('ZRANGE', demand.queue, '-inf', now, 'BYSCORE', 'LIMIT', 0, demand.limit)
  for _, item in ipairs(items) do redis.call('ZADD', demand.queue, now + demand.lease, item) end
  return items
end

-- Most queues are empty, and counting the others lets the search stop at the last of those.
local claimed, in_use = {}, redis.call('EXISTS', unpack(KEYS))
for index, demand in ipairs(input.demands) do
  if #claimed == in_use then break end
  local due, items = first_due(demand.queue), {}
  if due and due <= now and demand.limit > 0 then
    items = lease(demand)
    due = first_due(demand.queue)
  end
  if due then
    claimed[#claimed + 1] = record{demand = index - 1, items = items, until_next = math.max(due - now, 0)}
  end
end
return claimed

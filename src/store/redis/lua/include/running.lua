-- A game runs while it is in one of `input.queues`.
local function count_running()
  local count = 0
  for _, queue in ipairs(input.queues) do count = count + redis.call('ZCARD', queue) end
  return count
end

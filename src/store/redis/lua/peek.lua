#!lua flags=no-writes
-- Returns each of the items that is queued, with its time.
local found = {}
for _, item in ipairs(input.items) do
  local due = redis.call('ZSCORE', input.queue, item)
  if due then found[#found + 1] = {item, due} end
end
return found

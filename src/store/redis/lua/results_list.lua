#!lua flags=no-writes
local about, listed = describe_stream(), {}
local _, appended = parts(about['last-generated-id'])
for _, group in ipairs(groups()) do
  local timeout = redis.call('HGET', timeouts, group['name'])
  local _, delivered = parts(group['last-delivered-id'])
  if timeout then
    local backlog = math.min(appended - delivered, about['length']) + group['pending']
    listed[#listed + 1] = record{name = group['name'], timeout = timeout, backlog = backlog}
  end
end
return listed

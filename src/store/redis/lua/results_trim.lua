#!lua flags=allow-oom
local keep_millis, keep_serial = input.before, 0

local function keep_from(millis, serial)
  if millis < keep_millis or (millis == keep_millis and serial < keep_serial) then
    keep_millis, keep_serial = millis, serial
  end
end

-- If the stream was evicted or deleted, its groups went with it.
local names = redis.call('HKEYS', timeouts)
if #names > #groups() then
  for _, name in ipairs(names) do redis.pcall('XGROUP', 'CREATE', stream, name, '0', 'MKSTREAM') end
end

local _, appended = parts(describe_stream()['last-generated-id'])
for _, group in ipairs(groups()) do
  local name = group['name']
  local millis, serial = parts(group['last-delivered-id'])
  if serial < appended then keep_from(millis, serial + 1) end
  if group['pending'] > 0 then keep_from(parts(redis.call('XPENDING', stream, name)[2])) end

  -- Deleting a consumer loses what it holds. A live one that holds nothing just comes back.
  -- The others go at once, since every pull makes a new one.
  for _, about in ipairs(redis.call('XINFO', 'CONSUMERS', stream, name)) do
    local consumer = fields(about)
    if consumer['pending'] == 0 then
      redis.call('XGROUP', 'DELCONSUMER', stream, name, consumer['name'])
    end
  end
end
local trimmed = redis.call('XTRIM', stream, 'MINID', id_of(keep_millis, keep_serial))

local oldest = describe_stream()['first-entry']
local needed_from = (oldest and parts(oldest[1]) or now_in_millis()) - input.erasure_slack
local spent = redis.call('ZRANGE', input.erasure_times, '-inf', needed_from, 'BYSCORE', 'LIMIT', 0, 1000)
if #spent > 0 then
  redis.call('HDEL', input.erasures, unpack(spent))
  redis.call('ZREM', input.erasure_times, unpack(spent))
end
return trimmed

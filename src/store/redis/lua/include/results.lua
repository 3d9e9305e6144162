-- Shared by the scripts for results. Each subscription is a consumer group of the stream, and a
-- field of `timeouts`. The stream's key is also the channel that wakes consumers.
local stream, timeouts = input.keys.stream, input.keys.timeouts

local function fields(pairs_in_a_row)
  local named = {}
  for i = 1, #pairs_in_a_row, 2 do named[pairs_in_a_row[i]] = pairs_in_a_row[i + 1] end
  return named
end

-- An id is milliseconds, then a serial that counts every result ever appended.
local function parts(id)
  local millis, serial = string.match(id, '(%d+)-(%d+)')
  return tonumber(millis), tonumber(serial)
end

local function id_of(millis, serial)
  return string.format('%.0f-%.0f', millis, serial)
end

local function describe_stream()
  if redis.call('EXISTS', stream) == 0 then return {['length'] = 0, ['last-generated-id'] = '0-0'} end
  return fields(redis.call('XINFO', 'STREAM', stream))
end

local function groups()
  local found = redis.call('EXISTS', stream) == 1 and redis.call('XINFO', 'GROUPS', stream) or {}
  for i, group in ipairs(found) do found[i] = fields(group) end
  return found
end

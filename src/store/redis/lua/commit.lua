#!lua
-- Makes several commits, each whole or not at all, and returns for each a number or its error.
-- `commits.rs` lays out their keys and arguments.
local CONFLICT, APPLIED, LATE = 0, 1, 2
local HAS_ATTENDANCE, IS_CHECK_CERTAIN, HAS_RELISTING = 1, 2, 4
local call, unpack, tonumber = redis.call, unpack, tonumber

local clock_reading
local function now()
  if not clock_reading then
    local time = call('TIME')
    clock_reading = time[1] * 1000 + time[2] / 1000
  end
  return clock_reading
end

-- Whether the partition's heartbeat has had a gap since that time, recorded yet or not.
local function has_gap(sweep, since)
  local beat, resumed = unpack(call('HMGET', sweep, 'beat', 'resumed'))
  return (tonumber(resumed) or 0) > since or (beat and now() - beat >= SHORTEST_OUTAGE)
end

local may_write = redis.acl_check_cmd('RPUSH', KEYS[2], '') and redis.acl_check_cmd('HSET', KEYS[1], '', '')

local next_key, next_arg = 1, 2

local function take_key()
  next_key = next_key + 1
  return KEYS[next_key - 1]
end

local function commit_next()
  local key_count, event_count, old_format, format, old_version, time, tolerance, no_outage_since, check_by, extras =
    struct.unpack('>I8I8I8I8I8I8I8I8I8I8', ARGV[next_arg + 1])
  -- `old_queue` comes only if the game changes queues, and `mirror` only if the new one has a mirror.
  local game, log, requests, queue, old_queue, mirror = unpack(KEYS, next_key, next_key + key_count - 1)
  local notice, id = ARGV[next_arg], ARGV[next_arg + 2]
  local old_head, head = ARGV[next_arg + 3], ARGV[next_arg + 4]
  local state, due = ARGV[next_arg + 5], ARGV[next_arg + 6]
  local request, receipt = ARGV[next_arg + 7], ARGV[next_arg + 8]
  local first_event = next_arg + 9
  local event = ARGV[first_event]
  next_key, next_arg = next_key + key_count, first_event + event_count
  local sweep, checks, old_checks, attendance, is_check_certain, unindexed, old_listing, listing, index_check
  if no_outage_since ~= 0 then sweep = take_key() end
  if check_by ~= 0 then checks = take_key() end
  if format ~= old_format then old_checks = take_key() end
  if extras ~= 0 then
    is_check_certain = bit.band(extras, IS_CHECK_CERTAIN) ~= 0
    if bit.band(extras, HAS_ATTENDANCE) ~= 0 then attendance, next_arg = ARGV[next_arg], next_arg + 1 end
    if bit.band(extras, HAS_RELISTING) ~= 0 then
      unindexed = take_key()
      old_listing, listing, index_check = unpack(ARGV, next_arg, next_arg + 2)
      next_arg = next_arg + 3
    end
  end

  local stored = call('HMGET', game, 'head', 'format')
  if stored[1] ~= old_head then
    -- This commit may have been sent twice. An event begins with its commit's tag.
    if call('LINDEX', log, old_version) ~= event then return CONFLICT end
    -- A WAIT that follows counts only if this connection has written.
    call('LSET', log, old_version, event)
    return APPLIED
  end
  if tonumber(stored[2]) ~= old_format then return CONFLICT end
  if attendance and (call('HGET', game, 'attendance') or '') ~= attendance then return CONFLICT end
  if time ~= 0 and math.abs(now() - time) > tolerance then return LATE end

  -- Redis does not roll back, so all that can fail is tried before the first write.
  if call('LLEN', log) ~= old_version then return 'CORRUPT the log and the state disagree' end
  if request ~= '' and call('HEXISTS', requests, request) == 1 then return CONFLICT end
  if old_queue then call('ZSCORE', old_queue, id) end
  if mirror then call('ZSCORE', mirror, id) end
  if old_checks then call('ZSCORE', old_checks, id) end
  if sweep and has_gap(sweep, no_outage_since) then return LATE end
  if not may_write or (old_queue and not redis.acl_check_cmd('ZREM', old_queue, id)) then
    return 'NOPERM the ACL forbids part of a commit'
  end

  -- A check that comes too early does no harm, nor does a mark without its commit.
  if is_check_certain then
    call('ZADD', checks, 'LT', check_by, id)
  elseif checks then
    call('ZADD', checks, 'XX', 'LT', check_by, id)
  end
  if unindexed then
    call('ZADD', unindexed, index_check, listing)
    if old_listing ~= listing then call('ZREM', unindexed, old_listing) end
  end
  call('ZADD', queue, due, id)
  if old_queue then call('ZREM', old_queue, id) end
  if old_checks then call('ZREM', old_checks, id) end
  if mirror then call('ZADD', mirror, mirrored(due), id) end
  call('RPUSH', log, unpack(ARGV, first_event, first_event + event_count - 1))
  call('HSET', game, 'head', head, 'state', state)
  if format ~= old_format then call('HSET', game, 'format', format) end
  if request ~= '' then call('HSET', requests, request, receipt) end
  announce(game, notice)
  return APPLIED
end

local answers = {}
while ARGV[next_arg] do
  local _, answer = pcall(commit_next)
  answers[#answers + 1] = type(answer) == 'table' and answer.err or answer
end
return answers

#!lua
-- Makes several commits, each whole or not at all, and returns for each its outcome or its error.
-- It alone takes arguments by position. Lua hashes every byte of a record twice and builds a table for it, which
-- made a move cost Redis a fifth more.
local call, NONE = redis.call, {}

local clock_reading
local function now()
  if not clock_reading then
    local time = call('TIME')
    clock_reading = time[1] * 1000 + time[2] / 1000
  end
  return clock_reading
end

-- Whether the partition's pulse has had a gap since that time, recorded yet or not.
local function has_gap(sweep, outage_check)
  local beat, resumed, maintenance_end = unpack(call('HMGET', sweep, 'beat', 'resumed', 'maintenance_end'))
  resumed = math.max(resumed or 0, maintenance_end or 0)
  return resumed > outage_check.since or (beat and now() - beat >= outage_check.shortest)
end

-- For a game that has moved on. The commit may have been sent twice, and an event begins with its commit's tag.
local function repeat_or_conflict(log, old_version, first_event)
  if call('LINDEX', log, old_version) ~= first_event then return 'conflict' end
  -- A WAIT that follows counts only if this connection has written.
  call('LSET', log, old_version, first_event)
  return 'applied'
end

local may_write = redis.acl_check_cmd('HSET', KEYS[1], '', '') and redis.acl_check_cmd('RPUSH', KEYS[2], '')

-- As `Arguments::of` lists them, with the events last. One that is absent is empty.
local function try(game, log, requests, queue, sweep,
                   old_head, old_version, old_format, head, state, notice,
                   item, change, due, time, tolerance, request, receipt, extras, ...)
  extras = extras == '' and NONE or cmsgpack.unpack(extras)
  local stored = call('HMGET', game, 'head', 'format')
  if stored[1] ~= old_head then return repeat_or_conflict(log, old_version, ...) end
  if is_in_maintenance(sweep) then return 'maintenance' end
  if stored[2] ~= old_format then return 'conflict' end
  if extras.attendance and (call('HGET', game, 'attendance') or '') ~= extras.attendance then return 'conflict' end
  if time ~= '' and math.abs(now() - time) > tonumber(tolerance) then return 'late' end

  -- Redis does not roll back, so all that can fail is tried before the first write.
  if call('LLEN', log) ~= tonumber(old_version) then return 'CORRUPT the log and the state disagree' end
  if request ~= '' and call('HEXISTS', requests, request) == 1 then return 'conflict' end
  if extras.outage_check and has_gap(sweep, extras.outage_check) then return 'late' end
  if not may_write or (extras.edits and not may_edit(extras.edits)) then
    return 'NOPERM the ACL forbids part of a commit'
  end

  -- This one has not been tried, so it must stay the first write.
  apply_edit(queue, item, change, due)
  if extras.edits then apply_edits(extras.edits) end
  call('RPUSH', log, ...)
  call('HSET', game, 'head', head, 'state', state)
  if extras.raised_format then call('HSET', game, 'format', extras.raised_format) end
  if request ~= '' then call('HSET', requests, request, receipt) end
  if extras.trail then add_to_trail(game, extras.trail) end
  announce(game, notice)
  return 'applied'
end

-- Each commit has five keys, and its arguments follow their count.
local answers, key, count_at = {}, 1, 2
while ARGV[count_at] do
  local last = count_at + ARGV[count_at]
  local _, answer = pcall(try, KEYS[key], KEYS[key + 1], KEYS[key + 2], KEYS[key + 3], KEYS[key + 4],
                          unpack(ARGV, count_at + 1, last))
  answers[#answers + 1] = type(answer) == 'table' and answer.err or answer
  key, count_at = key + 5, last + 1
end
return answers

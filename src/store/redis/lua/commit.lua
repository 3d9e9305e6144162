#!lua
-- Makes several commits, each whole or not at all, and returns for each its outcome or its error.
local call = redis.call

local clock_reading
local function now()
  if not clock_reading then
    local time = call('TIME')
    clock_reading = time[1] * 1000 + time[2] / 1000
  end
  return clock_reading
end

-- Whether the partition's pulse has had a gap since that time, recorded yet or not.
local function has_gap(outage_check)
  local beat, resumed = unpack(call('HMGET', outage_check.sweep, 'beat', 'resumed'))
  return (tonumber(resumed) or 0) > outage_check.since or (beat and now() - beat >= outage_check.shortest)
end

-- For a game that has moved on. The commit may have been sent twice, and an event begins with its commit's tag.
local function repeat_or_conflict(commit)
  if call('LINDEX', commit.log, commit.old_version) ~= commit.events[1] then return 'conflict' end
  -- A WAIT that follows counts only if this connection has written.
  call('LSET', commit.log, commit.old_version, commit.events[1])
  return 'applied'
end

local any = input.commits[1]
local may_write = redis.acl_check_cmd('RPUSH', any.log, '') and redis.acl_check_cmd('HSET', any.game, '', '')

local function try(commit)
  local game, receipt = commit.game, commit.receipt
  local head, format = unpack(call('HMGET', game, 'head', 'format'))
  if head ~= commit.old_head then return repeat_or_conflict(commit) end
  if tonumber(format) ~= commit.old_format then return 'conflict' end
  if commit.attendance and (call('HGET', game, 'attendance') or '') ~= commit.attendance then return 'conflict' end
  if commit.time and math.abs(now() - commit.time) > commit.tolerance then return 'late' end

  -- Redis does not roll back, so all that can fail is tried before the first write.
  if call('LLEN', commit.log) ~= commit.old_version then return 'CORRUPT the log and the state disagree' end
  if receipt and call('HEXISTS', receipt.requests, receipt.request) == 1 then return 'conflict' end
  if commit.outage_check and has_gap(commit.outage_check) then return 'late' end
  if not (may_write and may_edit(commit.edits)) then return 'NOPERM the ACL forbids part of a commit' end

  apply_edits(commit.edits)
  call('RPUSH', commit.log, unpack(commit.events))
  call('HSET', game, 'head', commit.head, 'state', commit.state)
  if commit.raised_format then call('HSET', game, 'format', commit.raised_format) end
  if receipt then call('HSET', receipt.requests, receipt.request, receipt.record) end
  announce(game, commit.notice)
  return 'applied'
end

local answers = {}
for index, commit in ipairs(input.commits) do
  local _, answer = pcall(try, commit)
  answers[index] = type(answer) == 'table' and answer.err or answer
end
return answers

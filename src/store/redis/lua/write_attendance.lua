#!lua flags=allow-oom
local MOST_TRIMMED = 16
local game, lease, notifications = input.game, input.lease, input.notifications

local head, attendance = unpack(redis.call('HMGET', game, 'head', 'attendance'))
if head ~= input.head or (attendance or '') ~= input.old then return 'conflict' end

if lease and not lease.has_lapsed then
  local writes = redis.call('HGET', lease.counts, lease.id)
  if not writes then return 'lapsed' end
  redis.call('HSET', lease.counts, lease.id, writes + 1)
end

-- Redis does not roll back. So whatever would bring a replica back here is added before the record is
-- written, and removed after it.
if lease and lease.has_streams then redis.call('ZADD', lease.games, 0, lease.entry) end
apply_edits(input.additions)
if input.new ~= input.old then redis.call('HSET', game, 'attendance', input.new) end
if input.trail then add_to_trail(game, input.trail) end
apply_edits(input.removals)
if lease and not lease.has_streams then redis.call('ZREM', lease.games, lease.entry) end

-- Notifications go in time even if no gateway ever takes them.
if notifications then
  local queue, lifetime = notifications.queue, notifications.lifetime
  local stale = redis.call('ZRANGE', queue, '-inf', now_in_millis() - lifetime, 'BYSCORE', 'LIMIT', 0, MOST_TRIMMED)
  if #stale > 0 then redis.call('ZREM', queue, unpack(stale)) end
  local last_due = redis.call('ZRANGE', queue, -1, -1, 'WITHSCORES')[2]
  if last_due then redis.call('PEXPIREAT', queue, last_due + lifetime) end
  announce(queue, '')
end
if input.notice then announce(game, input.notice) end
return 'done'

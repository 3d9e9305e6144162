-- An edit has a queue, an item, a change and, unless it removes, a due time. True if any item was removed.
local function apply_edits(edits)
  local removed = 0
  for _, edit in ipairs(edits) do
    local queue, item, change, due = edit.queue, edit.item, edit.change, edit.due
    if change == 'add' then
      redis.call('ZADD', queue, due, item)
    elseif change == 'add_no_later' then
      redis.call('ZADD', queue, 'LT', due, item)
    elseif change == 'move' then
      redis.call('ZADD', queue, 'XX', due, item)
    elseif change == 'bring_forward' then
      redis.call('ZADD', queue, 'XX', 'LT', due, item)
    else
      removed = removed + redis.call('ZREM', queue, item)
    end
  end
  return removed > 0
end

-- Redis does not roll back. So this tries all that could fail after the first edit, which must be the
-- script's first write. It raises the error of a key that is no queue.
local function may_edit(edits)
  for index = 2, #edits do
    local edit = edits[index]
    redis.call('ZSCORE', edit.queue, edit.item)
    if not redis.acl_check_cmd(edit.due and 'ZADD' or 'ZREM', edit.queue, 0, edit.item) then return false end
  end
  return true
end

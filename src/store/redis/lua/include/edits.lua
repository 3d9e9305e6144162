-- A removal needs no `due`. True if the item was removed.
local function apply_edit(queue, item, change, due)
  if change == 'add' then
    redis.call('ZADD', queue, due, item)
  elseif change == 'add_no_later' then
    redis.call('ZADD', queue, 'LT', due, item)
  elseif change == 'move' then
    redis.call('ZADD', queue, 'XX', due, item)
  elseif change == 'bring_forward' then
    redis.call('ZADD', queue, 'XX', 'LT', due, item)
  else
    return redis.call('ZREM', queue, item) == 1
  end
end

-- True if any item was removed.
local function apply_edits(edits)
  local has_removed = false
  for _, edit in ipairs(edits) do
    has_removed = apply_edit(edit.queue, edit.item, edit.change, edit.due) or has_removed
  end
  return has_removed
end

-- Redis does not roll back, so this tries all that could fail. It raises the error of a key that is no queue.
local function may_edit(edits)
  for _, edit in ipairs(edits) do
    redis.call('ZSCORE', edit.queue, edit.item)
    if not redis.acl_check_cmd(edit.due and 'ZADD' or 'ZREM', edit.queue, 0, edit.item) then return false end
  end
  return true
end

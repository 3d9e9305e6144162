#!lua flags=allow-oom
-- The queues' order changes with each move, so pages come from an index by id. Earlier releases do not keep that
-- index: it lacks the games that they created, and still has those that they ended.
local index, indexed, unindexed = input.index, {}, {}

local function is_running(id)
  for _, queue in ipairs(input.queues) do
    if redis.call('ZSCORE', queue, id) then return true end
  end
end

local from = input.from
while from and #indexed < input.limit do
  local ids = redis.call('ZRANGE', index, from, '+', 'BYLEX', 'LIMIT', 0, input.limit - #indexed)
  for _, id in ipairs(ids) do
    if is_running(id) then indexed[#indexed + 1] = id else redis.call('ZREM', index, id) end
  end
  from = #ids > 0 and '(' .. ids[#ids]
end

-- The index has just been cleared of ended games up to here, so by its end the counts show that it lacks any. The doubt
-- is kept from page to page, since an earlier release may end a game behind the page and even the counts again.
if count_running() ~= redis.call('ZCARD', index) then redis.call('HSET', input.sweep, 'index_in_doubt', 1) end
if #indexed < input.limit and redis.call('HEXISTS', input.sweep, 'index_in_doubt') == 1 then
  local is_indexed = {}
  for _, id in ipairs(redis.call('ZRANGE', index, 0, -1)) do is_indexed[id] = true end
  for _, queue in ipairs(input.queues) do
    for _, id in ipairs(redis.call('ZRANGE', queue, 0, -1)) do
      if not is_indexed[id] then unindexed[#unindexed + 1] = id end
    end
  end
  if #unindexed == 0 then redis.call('HDEL', input.sweep, 'index_in_doubt') end
end
return record{indexed = indexed, unindexed = unindexed}

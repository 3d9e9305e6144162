#!lua flags=allow-oom
local now = now_in_millis()
local due = tonumber(redis.call('ZSCORE', keys.removals, input.entry))
if not due or due > now then return end

-- The listing expires with its game, and begins with the entry. So no other game of that id has one.
local expiry = redis.call('PEXPIRETIME', keys.game)
for _, listing in ipairs(redis.call('ZRANGE', keys.archived_listings, expiry, expiry, 'BYSCORE')) do
  local is_its_own = string.match(listing, '^[^\n]*') == input.entry
  if is_its_own and input.holds_again then
    hold_and_stop_expiry()
    redis.call('HDEL', keys.game, 'archived')
    redis.call('ZREM', keys.archived_listings, listing)
  elseif is_its_own then
    redis.call('ZADD', keys.archived_listings, now, listing)
    redis.call('DEL', keys.game, keys.log, keys.requests)
  end
end
redis.call('ZREM', keys.removals, input.entry)

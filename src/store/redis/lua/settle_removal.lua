#!lua flags=allow-oom
if not redis.call('ZSCORE', keys.removals, input.entry) then return end

-- The listing expires with its game, and begins with the entry. So no other game of that id has one.
local expiry = redis.call('PEXPIRETIME', keys.game)
for _, listing in ipairs(redis.call('ZRANGE', keys.archived_listings, expiry, expiry, 'BYSCORE')) do
  local is_its_own = string.match(listing, '^[^\n]*') == input.entry
  if is_its_own and input.holds_again then
    hold_and_stop_expiry()
    redis.call('HDEL', keys.game, 'archived')
    redis.call('ZREM', keys.archived_listings, listing)
  elseif is_its_own then
    redis.call('ZADD', keys.archived_listings, now_in_millis(), listing)
    redis.call('DEL', keys.game, keys.log, keys.requests)
  end
end
redis.call('ZREM', keys.removals, input.entry)

#!lua flags=allow-oom
-- Deletes an archived game that is due to leave. Given `held`, it holds the game again instead.
local now = now_in_millis()
local due = tonumber(redis.call('ZSCORE', leaving, entry))
if not due or due > now then return 0 end

-- The listing expires with its game, and begins with the entry. So no other game of that id has one.
local expiry = redis.call('PEXPIRETIME', game)
for _, listing in ipairs(redis.call('ZRANGE', archived_listings, expiry, expiry, 'BYSCORE')) do
  if string.match(listing, '^[^\n]*') == entry then
    if held then
      redis.call('ZADD', held, 'NX', now, id)
      for _, key in ipairs({log, requests, game}) do redis.call('PERSIST', key) end
      redis.call('HDEL', game, 'archived')
      redis.call('ZREM', archived_listings, listing)
    else
      redis.call('ZADD', archived_listings, now, listing)
      redis.call('DEL', game, log, requests)
    end
  end
end
return redis.call('ZREM', leaving, entry)

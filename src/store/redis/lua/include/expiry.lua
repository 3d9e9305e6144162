-- Starts and stops the expiry of an ended game, whose keys are the fields of `keys`.
local keys = input.keys

local function expire_at(time, listings)
  redis.call('ZADD', listings, time, input.listing)
  for _, key in ipairs({keys.game, keys.log, keys.requests}) do redis.call('PEXPIREAT', key, time) end
end

-- An archiver removes the game at `expiry`. Its keys last until `latest`, in case none does.
local function queue_removal()
  redis.call('ZADD', keys.removals, input.expiry, string.match(input.listing, '^[^\n]*'))
  if redis.call('PEXPIRETIME', keys.removals) < input.latest then
    redis.call('PEXPIREAT', keys.removals, input.latest)
  end
  expire_at(input.latest, keys.archived_listings)
end

-- The game's own key comes last, so that a failure before that brings a replica back here.
local function hold_and_stop_expiry()
  redis.call('ZADD', keys.held, 'NX', now_in_millis(), input.id)
  for _, key in ipairs({keys.log, keys.requests, keys.game}) do redis.call('PERSIST', key) end
end

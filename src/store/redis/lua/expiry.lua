-- Shared by the scripts that start an ended game's expiry.

local function expire_at(time, schedule)
  redis.call('ZADD', schedule, time, listing)
  for _, key in ipairs({game, log, requests}) do redis.call('PEXPIREAT', key, time) end
end

-- An archiver lets the game go at `expiry`. Its keys last until `latest`, in case none does.
local function schedule_departure()
  redis.call('ZADD', leaving, expiry, string.match(listing, '^[^\n]*'))
  if redis.call('PEXPIRETIME', leaving) < tonumber(latest) then redis.call('PEXPIREAT', leaving, latest) end
  expire_at(latest, archived_listings)
end

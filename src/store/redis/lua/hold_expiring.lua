#!lua flags=allow-oom
-- A game that was retired without an archive expires along with its listing. This returns the format of
-- such a game, and holds it only if that is the format of `keys.held`.
local listing_due = tonumber(redis.call('ZSCORE', keys.listings, input.listing))
if redis.call('PEXPIRETIME', keys.game) ~= listing_due then return false end
local format = tonumber(redis.pcall('HGET', keys.game, 'format'))
if format == input.format then
  hold_and_stop_expiry()
  redis.call('ZREM', keys.listings, input.listing)
end
return format or false

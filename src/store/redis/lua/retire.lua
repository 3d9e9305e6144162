#!lua flags=allow-oom
local game, events, requests, due, listings = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local id, head, listing, expiry = unpack(ARGV)

if redis.call('HGET', game, 'head') ~= head or not redis.call('ZSCORE', due, id) then return 0 end
-- The entry in due goes last, so that a failure before it brings the sweep back here.
redis.call('ZADD', listings, expiry, listing)
for _, key in ipairs({game, events, requests}) do redis.call('PEXPIREAT', key, expiry) end
return redis.call('ZREM', due, id)

-- Publishes in the ways that `pubsub` names. An ACL can deny that, and listeners then find the news
-- by reading.
local function announce(channel, message)
  if pubsub ~= 'sharded' then redis.pcall('PUBLISH', channel, message) end
  if pubsub ~= 'broadcast' then redis.pcall('SPUBLISH', channel, message) end
end

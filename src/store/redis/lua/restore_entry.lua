#!lua
-- Returns 1 if the entry was missing. It is written either way, for the sake of a WAIT.
local was_missing = redis.call('ZADD', index, 0, entry)
if was_missing == 0 then
  redis.call('ZADD', index, 1, entry)
  redis.call('ZADD', index, 0, entry)
end
return was_missing

#!lua
-- Returns whether the index has the entry, which it writes anew for the sake of a WAIT.
if may_add == '0' and not redis.call('ZSCORE', index, entry) then return 0 end
redis.call('ZADD', index, 1, entry)
redis.call('ZADD', index, 0, entry)
return 1

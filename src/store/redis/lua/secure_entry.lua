#!lua
-- Returns whether the index has the entry, which it writes anew for the sake of a WAIT.
if not input.may_add and not redis.call('ZSCORE', input.index, input.entry) then return 0 end
redis.call('ZADD', input.index, 1, input.entry)
redis.call('ZADD', input.index, 0, input.entry)
return 1

#!lua flags=allow-oom
-- Returns 0 if the key exists and may not be deleted. Otherwise it writes, for the sake of a WAIT.
if not input.may_delete and redis.call('EXISTS', input.key) == 1 then return 0 end
redis.call('DEL', input.key)
redis.call('HSET', input.key, '', '')
redis.call('DEL', input.key)
return 1

#!lua
-- KEYS: a partition's sweep record.
redis.call('HSET', KEYS[1], 'probe', 1)
return redis.call('TIME')

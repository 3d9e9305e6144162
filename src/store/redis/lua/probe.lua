#!lua
redis.call('HSET', input.sweep, 'probe', 1)
return redis.call('TIME')

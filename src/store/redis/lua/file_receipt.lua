#!lua
local requests, request, receipt = input.requests, input.request, input.receipt
if redis.call('HGET', input.game, 'head') ~= input.head then return 'conflict' end
-- This may have been sent twice. It then writes again, for the sake of a WAIT.
if (redis.call('HGET', requests, request) or receipt) ~= receipt then return 'conflict' end
redis.call('HSET', requests, request, receipt)
return 'applied'

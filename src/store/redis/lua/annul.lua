#!lua flags=allow-oom
local head, annulment = unpack(redis.call('HMGET', input.game, 'head', 'annulment'))
if head ~= input.head then return false end
annulment = annulment or input.proposed
-- Written even if it is there: a WAIT that follows counts only if this connection has written.
redis.call('HSET', input.game, 'annulment', annulment)
return annulment

#!lua
if redis.call('EXISTS', game) == 0 then return redis.call('ZREM', queue, id) end
if head and redis.call('HGET', game, 'head') ~= head then return 0 end
-- Without the mark, the id belongs to another game by now, and the entry is that game's deadline.
if mirror and is_mirrored(mirror, id) then redis.call('ZADD', mirror, mirrored(due), id) end
return redis.call('ZADD', queue, 'XX', due, id)

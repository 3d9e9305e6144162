#!lua flags=no-writes
return redis.call('HGET', input.game, 'head') == input.head and not redis.call('ZSCORE', input.queue, input.id)

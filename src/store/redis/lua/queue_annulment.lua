#!lua
if is_in_maintenance(input.sweep) then return 'maintenance' end
redis.call('ZADD', input.queue, input.due, input.item)
return 'applied'

#!lua flags=allow-oom
local sweep, now = input.sweep, now_in_millis()
local serial, old_end = unpack(redis.call('HMGET', sweep, 'maintenance_serial', 'maintenance_end'))
if input.serial < (tonumber(serial) or 0) then return 0 end

local goes_on = old_end and input.finish and now < tonumber(old_end)
if old_end and not goes_on then end_maintenance(now) end
if input.finish and not goes_on then redis.call('HSET', sweep, 'maintenance_start', now) end
if input.finish then redis.call('HSET', sweep, 'maintenance_end', input.finish) end
redis.call('HSET', sweep, 'maintenance_serial', input.serial)
return 1

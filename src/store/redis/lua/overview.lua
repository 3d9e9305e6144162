#!lua flags=no-writes
local serial, finish = unpack(redis.call('HMGET', input.sweep, 'maintenance_serial', 'maintenance_end'))
return record{
  running_games = count_running(),
  serial = serial or 0,
  maintenance_end = is_in_maintenance(input.sweep) and finish,
}

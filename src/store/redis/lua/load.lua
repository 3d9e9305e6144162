#!lua flags=no-writes
local stored = redis.call('HMGET', input.game, 'format', 'head', 'game', 'state', 'attendance', 'annulment')
local receipt, part = input.receipt, input.part
return record{
  time = redis.call('TIME'),
  format = stored[1],
  head = stored[2],
  game = stored[3],
  state = stored[4],
  attendance = stored[5],
  annulment = stored[6],
  trail = part and part.has_trail and redis.call('HGET', input.game, 'trail'),
  receipt = receipt and redis.call('HGET', receipt.requests, receipt.request),
  events = part and redis.call('LRANGE', part.log, part.first_index, part.last_index),
}

#!lua
local time = redis.call('TIME')
local millis, serial = parts(describe_stream()['last-generated-id'])
millis = math.max(millis, time[1] * 1000 + math.floor(time[2] / 1000))
for index, record in ipairs(records) do
  redis.call('XADD', stream, id_of(millis, serial + index), 'result', record)
end
announce(stream, '')
return 1

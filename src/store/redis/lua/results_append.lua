#!lua
local millis, serial = parts(describe_stream()['last-generated-id'])
millis = math.max(millis, now_in_millis())
for index, result in ipairs(input.records) do
  redis.call('XADD', stream, id_of(millis, serial + index), 'result', result)
end
announce(stream, '')
return 1

#!lua
if now_in_millis() < input.latest and redis.call('EXISTS', input.game) == 1 then add_to_trail(input.game, input.trail) end

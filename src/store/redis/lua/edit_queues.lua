#!lua flags=allow-oom
local if_at = input.if_at
if if_at and redis.call('HGET', if_at.game, 'head') ~= (if_at.head or false) then return end
if apply_edits(input.edits) and input.channel then announce(input.channel, '') end

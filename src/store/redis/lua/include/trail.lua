-- Adds `trail.entries` to a game's trail, and keeps the latest of each seat. An entry begins with its seat.
local function add_to_trail(game, trail)
  local all, size = (redis.call('HGET', game, 'trail') or '') .. trail.entries, trail.entry_bytes
  local kept, counts = {}, {}
  for at = #all - size + 1, 1, -size do
    local seat = string.byte(all, at)
    counts[seat] = (counts[seat] or 0) + 1
    if counts[seat] <= trail.kept_a_seat then table.insert(kept, 1, string.sub(all, at, at + size - 1)) end
  end
  redis.call('HSET', game, 'trail', table.concat(kept))
end

-- For tests. Some hosts refuse a script that touches a key which it has not declared.
local function checking(call)
  return function(...)
    local prefix = string.match(KEYS[1], '^[^:]+:')
    for _, word in ipairs({...}) do
      local is_suspect = type(word) == 'string' and string.sub(word, 1, #prefix) == prefix
      for _, key in ipairs(KEYS) do is_suspect = is_suspect and word ~= key end
      assert(not is_suspect, 'an undeclared key')
    end
    return call(...)
  end
end
local redis = setmetatable({call = checking(redis.call), pcall = checking(redis.pcall)}, {__index = redis})

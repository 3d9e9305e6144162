# Where the generator says more than is true.

# Replies gain fields, and a oneof may be unset or have a field that a newer server has added.
/^ *additionalProperties: false$/d
/^ *required:$/,+1d
s/oneOf:$/anyOf:/

# This would mean ISO 8601, and a duration here reads like "30s".
/^ *format: duration$/d

# The server asks for no such header.
/- name: Connect-Protocol-Version$/,+4d

# Streams, which have no operation.
/^  \/meydan.*: {}$/d

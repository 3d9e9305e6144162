version: v2
plugins:
  - { remote: buf.build/apple/swift, out: generated/swift }
  - { remote: buf.build/connectrpc/swift, out: generated/swift }

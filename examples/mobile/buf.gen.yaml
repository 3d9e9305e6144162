version: v2
plugins:
  - { remote: buf.build/apple/swift, out: generated/swift }
  # gRPC Swift 2, which needs iOS 18.
  - { remote: buf.build/grpc/swift-protobuf, out: generated/swift }
  - { remote: buf.build/protocolbuffers/dart, out: generated/dart, opt: grpc }

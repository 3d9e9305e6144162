version: v2
plugins:
  # Kotlin builds on the Java messages and stubs.
  - { remote: buf.build/protocolbuffers/java, out: generated/kotlin, opt: lite }
  - { remote: buf.build/protocolbuffers/kotlin, out: generated/kotlin, opt: lite }
  - { remote: buf.build/grpc/java, out: generated/kotlin, opt: lite }
  - { remote: buf.build/grpc/kotlin, out: generated/kotlin }
  - { remote: buf.build/apple/swift, out: generated/swift }
  - { remote: buf.build/grpc/swift-protobuf, out: generated/swift }
  - { remote: buf.build/protocolbuffers/dart, out: generated/dart, opt: grpc }

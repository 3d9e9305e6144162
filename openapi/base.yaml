openapi: 3.1.0
info:
  title: Meydan
  version: v1
  description: Each call is a POST of JSON, in Connect's unary protocol. Streams are not listed, since they need gRPC or a WebSocket.
servers:
  - url: http://127.0.0.1:50051
security:
  - token: []
  # A server without keys needs none.
  - {}
components:
  securitySchemes:
    token: { type: http, scheme: bearer, bearerFormat: JWT }

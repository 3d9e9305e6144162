version: v2
inputs:
  - directory: ../proto
plugins:
  - local: [go, tool, protoc-gen-connect-openapi]
    out: .
    strategy: all
    opt: [base=base.yaml, override=errors.yaml, path=meydan.openapi.yaml, features=connectrpc, short-operation-ids, short-service-tags, trim-unused-types]

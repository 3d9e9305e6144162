version: v2
clean: true
inputs:
  - directory: ../../proto
  - directory: ../proto
plugins:
  - local: protoc-gen-es
    out: src/generated
    opt: [target=ts, import_extension=js]

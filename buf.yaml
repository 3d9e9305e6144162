version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD]
    breaking:
      use: [FILE]
  - path: src/codec/stored
    lint:
      use: [BASIC]
      except: [PACKAGE_DIRECTORY_MATCH]
    breaking:
      use: [WIRE]

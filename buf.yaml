version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD]
  - path: src/codec/stored
    lint:
      use: [BASIC]
      except: [PACKAGE_DIRECTORY_MATCH]

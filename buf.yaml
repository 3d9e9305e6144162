version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD]
  - path: src
    lint:
      use: [BASIC]
      except: [PACKAGE_DIRECTORY_MATCH, PACKAGE_SAME_DIRECTORY]
  - path: clients/proto
    lint:
      use: [STANDARD]

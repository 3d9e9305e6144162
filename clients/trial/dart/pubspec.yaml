name: trial
publish_to: none

environment:
  sdk: ^3.7.0

dependencies:
  meydan_client: { path: ../meydan_client }

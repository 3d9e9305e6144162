name: meydan_client
version: 0.2.0
description: A client of Meydan for Flutter on iOS and Android.
publish_to: none

environment:
  sdk: ^3.7.0

import 'dart:io';

import 'mobile1.dart';

Future<void> main(List<String> arguments) async {
  final [url, gameId, playerId, token] = arguments;
  SecurityContext.defaultContext.setTrustedCertificates('cert.pem');
  print(await play(url, gameId, playerId, () async => token));
}

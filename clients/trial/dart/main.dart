import 'dart:io';

import 'package:meydan_client/meydan_client.dart';

import 'mobile1.dart';

Future<void> main(List<String> arguments) async {
  final [url, gameId, playerId, token] = arguments;
  SecurityContext.defaultContext.setTrustedCertificates('cert.pem');
  // The game waits for this player, so nothing but the cancelling can end the wait.
  final client = MeydanClient(url, token: () async => token);
  final updates = (await client.join(gameId)).updates().timeout(const Duration(milliseconds: 100));
  await updates.drain<void>().catchError((_) => client.close());

  print(await play(url, gameId, playerId, () async => token));
}

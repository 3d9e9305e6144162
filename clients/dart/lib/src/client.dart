import 'dart:async';
import 'dart:io';

import 'caller.dart';
import 'exceptions.dart';
import 'game_list.dart';
import 'messages.g.dart';
import 'review.dart';
import 'scope.dart';
import 'session.dart';
import 'watcher.dart';

/// A way to the service, of which an app needs one. It connects when first used, and its failures are
/// [MeydanException]s.
final class MeydanClient {
  /// For `https://HOST:PORT`, or `http://` in development.
  ///
  /// [token] gets a token at first, and again whenever the service refuses the last.
  /// [callTimeout] is for each try of a call, a stream's first message, and the token callback.
  /// [patience] is for how long a call, or joining a game, is tried again.
  /// A stream that is quiet for [silence] is opened again.
  /// [onRetry] hears of each failure that will be tried again, for a log.
  /// [httpClient] makes a new client for each connection, as with a pinned certificate.
  MeydanClient(
    String url, {
    Future<String> Function()? token,
    Duration callTimeout = const Duration(seconds: 10),
    Duration patience = const Duration(seconds: 60),
    Duration silence = const Duration(seconds: 45),
    void Function(MeydanException)? onRetry,
    HttpClient Function() httpClient = HttpClient.new,
  }) : _caller = Caller((
         url: _parse(url),
         token: token,
         callTimeout: callTimeout,
         patience: patience,
         silence: silence,
         onRetry: onRetry,
         httpClient: httpClient,
       ));

  final Caller _caller;

  /// Returns once the game's state has come. Without [playerId] the session only watches.
  Future<GameSession> join(String gameId, [String playerId = '']) async {
    final watcher = Watcher(_caller, gameId, playerId);
    unawaited(watcher.run());
    await watcher.joined.future;
    return sessionOf(watcher);
  }

  /// That player's running games, each time that they change. It has a stream while it is listened to.
  Stream<GameList> followPlayer(String playerId) => _follow(FollowGamesRequest(playerId: playerId));

  /// The same for a group.
  Stream<GameList> followGroup(String group) => _follow(FollowGamesRequest(group: group));

  Future<ListGamesResponse> listGames(ListGamesRequest request) =>
      _caller.call((link) => link.call('GameService/ListGames', request, ListGamesResponse.fromJson));

  Future<ListEventsResponse> listEvents(ListEventsRequest request) =>
      _caller.call((link) => link.call('GameService/ListEvents', request, ListEventsResponse.fromJson));

  /// The whole review of an ended game.
  Future<ReviewGameResponse> review(String gameId) async {
    final reader = ReviewReader(gameId, _caller.options.patience);
    await _caller.stream(reader, _caller.life);
    return reader.review;
  }

  /// Closes the streams until [wake], so that the player counts as away and gets push. Joining and reviews wait.
  void sleep() => _caller.sleep();

  /// Resumes every stream and call at once, on a new connection. Also call it when the network has changed.
  void wake() => _caller.wake();

  /// Ends every session, stream, call and connection.
  void close() => _caller.life.end();

  Stream<GameList> _follow(FollowGamesRequest request) => Stream.multi((listener) async {
    final scope = Scope([_caller.life]);
    listener.onCancel = scope.end;
    try {
      await _caller.stream(Follower(_caller, request, listener), scope);
    } catch (error, trace) {
      if (error is! ClosedException) listener.addError(error, trace);
    }
    await listener.close();
  });
}

Uri _parse(String url) {
  final parsed = Uri.tryParse(url);
  if (parsed != null && ['http', 'https'].contains(parsed.scheme) && parsed.host.isNotEmpty) return parsed;
  throw ArgumentError.value(url, 'url', 'must read like https://HOST:PORT');
}

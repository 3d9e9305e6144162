import 'dart:async';

import 'caller.dart';
import 'exceptions.dart';
import 'link.dart';
import 'messages.g.dart';
import 'view.dart';

final class GameList {
  const GameList(this.running, this.changed, this.gone, this.connection, this.error);

  final List<ListedGame> running;

  /// The games that have started, changed or ended since the last list.
  final List<ListedGame> changed;

  /// The uids of games that can no longer be read, and so have left the list without an ending.
  final List<String> gone;
  final Connection connection;

  /// Why it is reconnecting.
  final MeydanException? error;
}

class Follower extends StreamReader<FollowGamesResponse> {
  Follower(this._caller, this._request, this._listener) {
    _listener.onResume = _tell;
  }

  final Caller _caller;
  final FollowGamesRequest _request;
  final MultiStreamController<GameList> _listener;

  /// By uid.
  final _running = <String, ListedGame>{};
  final _changed = <String, ListedGame>{};
  final _gone = <String>[];

  /// A new stream says nothing of the games that ended before it opened.
  final _unconfirmed = <String>{};
  Connection _connection = Connection.reconnecting;
  MeydanException? _error;
  bool _hasNews = false;

  @override
  Future<Opened<FollowGamesResponse>> open(Link link) =>
      link.stream('GameService/FollowGames', _request, FollowGamesResponse.fromJson);

  @override
  Future<bool> receive(FollowGamesResponse message, Link link, {required bool isFirst}) async {
    if (isFirst) _unconfirmed.addAll(_running.keys);
    message.games.forEach(_note);
    if (!message.caughtUp) return false;
    await _lookUpUnconfirmed(link);
    if (_connection != Connection.live || _changed.isNotEmpty || _gone.isNotEmpty)
      showConnection(Connection.live, null);
    return false;
  }

  @override
  void showConnection(Connection connection, MeydanException? error) {
    _connection = connection;
    _error = error;
    _hasNews = true;
    _tell();
  }

  /// A listener that has paused gets all that it missed in one list.
  void _tell() {
    if (!_hasNews || _listener.isPaused || _listener.isClosed) return;
    _listener.add(GameList([..._running.values], [..._changed.values], [..._gone], _connection, _error));
    _changed.clear();
    _gone.clear();
    _hasNews = false;
  }

  void _note(ListedGame listed) {
    final ListedGame(game: Game(:uid)!, :state!) = listed;
    final known = _running[uid]?.state;
    _unconfirmed.remove(uid);
    if (known?.version == state.version && known?.tag == state.tag) return;
    _changed[uid] = listed;
    final belongs = _request.group != null || state.seats.any((seat) => seat.occupant?.playerId == _request.playerId);
    state.outcome == null && belongs ? _running[uid] = listed : _running.remove(uid);
  }

  /// One try, so that the list is not held up. What is left waits for the next message.
  Future<void> _lookUpUnconfirmed(Link link) async {
    for (final uid in [..._unconfirmed]) {
      final (request, lookup) = (GetStateRequest(gameId: _running[uid]!.game!.gameId), link.branch());
      try {
        // The reply has the fields of a listed game.
        final found = await lookup.scope.within(
          _caller.options.callTimeout,
          lookup.call('GameService/GetState', request, ListedGame.fromJson),
        );
        if (found.game?.uid == uid) _note(found);
      } on MeydanException catch (error) {
        if (error is ClosedException) rethrow;
        if (error.mayPass || error.refusal?.code == Code.unauthenticated) return;
      } finally {
        lookup.scope.end();
      }
      if (!_unconfirmed.remove(uid)) continue;
      _running.remove(uid);
      _gone.add(uid);
    }
  }
}

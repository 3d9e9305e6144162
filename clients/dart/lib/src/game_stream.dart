import 'caller.dart';
import 'exceptions.dart';
import 'failures.dart';
import 'json.dart';
import 'link.dart';
import 'messages.g.dart';
import 'pace.dart';
import 'play_socket.dart';
import 'scope.dart';

/// It counts from the end of the WebSocket's handshake, and is well within a player's time to come back.
const _longestWaitForPlay = Duration(seconds: 2);

/// A game's stream and its player's actions: `PlayGame`, or `WatchGame` and calls where a proxy won't carry that.
class GameStream {
  GameStream(this._caller, this._gameId, this._playerId);

  final Caller _caller;
  final String _gameId;
  final String _playerId;
  late Pace pace = Pace(_caller.options.silence);

  /// Of the latest action, or else of opening the stream.
  Duration roundTrip = Duration.zero;
  PlaySocket? _socket;

  Future<Opened<WatchGameResponse>> open(Link link, GameEvent? after) async {
    final (asked, firstLink) = (pace.heartbeat, link.branch());
    final opened = await _openAtPace(firstLink, after);
    if (pace.heartbeat >= asked) return opened;
    // Only a stream shows the game's clock. It stays open meanwhile, so that the player stays present.
    return _openAtPace(link, after).whenComplete(firstLink.scope.end);
  }

  /// Sends it on the stream if that is open, and otherwise as a call. Gives the game's version after it.
  Future<int> act(String requestId, PlayGameRequest request, {Duration? patience, bool Function()? isStillWanted}) {
    // After a try that an open stream has failed or left waiting, the others are calls, which may reach another replica.
    var isByCalls = false;
    Future<int> send(Link link) async {
      final socket = _socket;
      if (isByCalls || socket == null || !socket.isOpen) return _call(link, request);
      isByCalls = true;
      final answer = await _timed(socket.ask(requestId, request));
      isByCalls = answer != null;
      if (answer == null) throw UnreachableException('the stream closed before its answer');
      if (answer.failure case final failure?) throw failureOfRequest(failure);
      return answer.version;
    }

    return _caller.call(send, patience: patience, firstTry: pace.limit, isStillWanted: isStillWanted);
  }

  /// The request's one field is named after its RPC.
  Future<int> _call(Link link, PlayGameRequest request) {
    final name = request.kindCase.name;
    final method = 'GameService/${name[0].toUpperCase()}${name.substring(1)}';
    int versionIn(Object? reply) => readOptional(readObject(reply)['state'], GameState.fromJson)?.version ?? 0;
    return _timed(link.call(method, request.toJson()[name], versionIn));
  }

  /// A try that fails, or gets no answer, says nothing of the round trip.
  Future<T> _timed<T>(Future<T> work) async {
    final stopwatch = Stopwatch()..start();
    final result = await work;
    if (result != null) roundTrip = stopwatch.elapsed;
    return result;
  }

  /// It then takes the pace that the stream's game calls for.
  Future<Opened<WatchGameResponse>> _openAtPace(Link link, GameEvent? after) async {
    final watch = WatchGameRequest(
      gameId: _gameId,
      playerId: _playerId,
      afterVersion: after?.version ?? 0,
      afterTag: after?.tag ?? 0,
      heartbeat: pace.heartbeat,
    );
    final opened = await _timed(_playOrWatch(link, watch));
    if (_playerId.isNotEmpty) pace = Pace(_caller.options.silence).on(opened.first.game?.clock);
    return opened;
  }

  Future<Opened<WatchGameResponse>> _playOrWatch(Link link, WatchGameRequest watch) async {
    final playing = link.branch();
    final socket = PlaySocket(
      await playing.connect('GameService/PlayGame', PlayGameResponse.fromJson),
      playing.scope,
      watch,
    );
    try {
      final limit = shorter(_longestWaitForPlay, _caller.options.callTimeout ~/ 2);
      final first = await playing.scope.within(limit, socket.nextUpdate());
      _socket = socket;
      return (first: first, next: socket.nextUpdate);
    } on UnreachableException {
      playing.scope.end();
      return link.stream('GameService/WatchGame', watch, WatchGameResponse.fromJson);
    }
  }
}

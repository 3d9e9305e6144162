import 'dart:async';

import 'caller.dart';
import 'exceptions.dart';
import 'game_stream.dart';
import 'lag.dart';
import 'link.dart';
import 'messages.g.dart';
import 'scope.dart';
import 'server_clock.dart';
import 'tap_guard.dart';
import 'throw_check.dart';
import 'view.dart';

/// Keeps one game's view up to date from its stream, which is the only source of it.
class Watcher extends StreamReader<WatchGameResponse> {
  Watcher(this._caller, this.gameId, this.playerId)
    : gameStream = GameStream(_caller, gameId, playerId),
      _life = Scope([_caller.life]);

  final String gameId;
  final String playerId;
  final GameStream gameStream;
  final ServerClock clock = ServerClock();
  final ThrowCheck throwCheck = ThrowCheck();
  final TapGuard taps = TapGuard();
  final StreamController<Signal> signals = StreamController.broadcast();
  final Stopwatch thinking = Stopwatch()..start();

  /// Completed when the game's state first comes.
  final Completer<void> joined = Completer();
  late GameView view;

  final Caller _caller;
  final Scope _life;
  Scope? _reading;
  Completer<void> _changed = Completer();
  final _log = <GameEvent>[];
  Game? _game;
  List<Absence> _absent = const [];
  Maintenance? _maintenance;
  int _restarts = 0;

  /// The state from which the service has taken a throw or move, which the stream may not have shown yet.
  GameState? _spent;

  @override
  Duration get patience => joined.isCompleted ? forever : _caller.options.patience;

  @override
  Duration get quickLimit => gameStream.pace.limit;

  /// Returns at the game's end, or after a failure that trying again cannot mend.
  Future<void> run() async {
    while (!_life.hasEnded) {
      try {
        await _caller.stream(this, _reading = Scope([_life]));
        break;
      } on ClosedException {
        // It is to be opened again, unless the app has closed it.
      } on MeydanException catch (error) {
        if (!error.isFor(ErrorReason.historyChanged) || _log.isEmpty) return close(error);
        _log.clear();
        _spent = null;
        throwCheck.firstThrownAfter = null;
        if (joined.isCompleted) _restarts++;
        showConnection(Connection.reconnecting, error);
      } catch (fault) {
        return close(UnreachableException('the stream could not be read', fault));
      }
    }
    close(null);
  }

  void reopen() => _reading?.end();

  void close(MeydanException? error) {
    _life.end();
    unawaited(signals.close());
    joined.isCompleted ? showConnection(Connection.closed, error) : joined.completeError(error ?? ClosedException());
  }

  /// Gives the first view that [holds], of which it asks again after each change and each [recheck].
  Future<GameView> until(bool Function(GameView) holds) async {
    while (!holds(view)) {
      await _changed.future;
    }
    return view;
  }

  void recheck() {
    _changed.complete();
    _changed = Completer();
  }

  void spendTurn(GameState state) {
    _spent = state;
    if (view.state.version == state.version) _show(view, view.connection, view.error);
  }

  @override
  Future<Opened<WatchGameResponse>> open(Link link) => gameStream.open(link, _log.lastOrNull);

  @override
  bool receive(WatchGameResponse message, Link link, {required bool isFirst}) {
    if (message.serverTime case final time?) clock.hear(time, isNewStream: isFirst);
    // The seed's hash binds the service only as it was first seen.
    final game = _game ??= message.game ?? (throw UnreachableException('the stream began without its game'));
    if ((message.game ?? game).uid != game.uid) {
      throw RefusedException(ErrorReason.gameNotFound, Code.notFound, 'the game is gone, and its id now names another');
    }
    _log.addAll(message.events);
    if (message.events.any((event) => restartsThinking(event, message.state))) thinking.reset();
    if (!signals.isClosed) message.signals.forEach(signals.add);
    if (isFirst || message.presence != null) _absent = message.presence?.absent ?? const [];
    final isMaintenanceNew = '${message.maintenance?.toJson()}' != '${_maintenance?.toJson()}';
    _maintenance = message.maintenance;
    if (message.state case final state?) {
      taps.see(state);
      final events = List<GameEvent>.unmodifiable(_log.where((event) => event.kindCase != GameEventKindCase.none));
      final throws = throwCheck.judge(game, state, events);
      final position = GameView(game: game, state: state, events: events, throws: throws, restarts: _restarts);
      _show(position, state.outcome == null ? Connection.live : Connection.closed, null);
    } else if (joined.isCompleted && (message.presence != null || isMaintenanceNew)) {
      _show(view, view.connection, view.error);
    }
    return message.state?.outcome != null;
  }

  @override
  void showConnection(Connection connection, MeydanException? error) {
    if (joined.isCompleted) _show(view, connection, error);
  }

  /// [position] gives the game, its state and what led to that.
  void _show(GameView position, Connection connection, MeydanException? error) {
    if (joined.isCompleted && view.connection == Connection.closed) return;
    final GameView(:game, :state, :events, :throws, :restarts) = position;
    final isSpent = _spent?.version == state.version && _spent?.tag == state.tag;
    final canPlay = playerId.isNotEmpty && state.pausedUntil == null && connection != Connection.closed && !isSpent;
    view = GameView(
      game: game,
      state: state,
      events: events,
      myTurn: canPlay && state.turn?.playerId == playerId ? state.turn : null,
      absent: state.outcome == null ? _absent : const [],
      maintenance: state.outcome == null ? _maintenance : null,
      throws: throws,
      connection: connection,
      error: error,
      restarts: restarts,
    );
    if (!joined.isCompleted) joined.complete();
    recheck();
  }
}

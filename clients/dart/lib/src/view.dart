import 'exceptions.dart';
import 'messages.g.dart';

/// How a stream stands. A game's is [closed] once it has ended.
enum Connection { live, reconnecting, asleep, closed }

/// [none] in a game without throws, and [pending] until its end reveals the seed.
enum Fairness { none, pending, verified, failed }

/// A game as it stands.
final class GameView {
  const GameView({
    required this.game,
    required this.state,
    this.events = const [],
    this.myTurn,
    this.absent = const [],
    this.maintenance,
    this.throws = Fairness.none,
    this.connection = Connection.live,
    this.error,
    this.restarts = 0,
  });

  final Game game;
  final GameState state;

  /// The whole log that leads to [state], less any kinds that a newer server has added.
  final List<GameEvent> events;

  /// Set while the session's player can throw or move.
  final Turn? myTurn;

  /// The players who are away, in a game that tracks presence.
  final List<Absence> absent;

  /// Set while the service is in maintenance. No clock runs, and an action waits until it is over.
  final Maintenance? maintenance;
  final Fairness throws;
  final Connection connection;

  /// Why it is reconnecting, or was closed before the end.
  final MeydanException? error;

  /// How many times the service has lost moves, so that the log had to be read again.
  final int restarts;

  Outcome? get outcome => state.outcome;
}

final class GameUpdate {
  const GameUpdate(this.view, this.events, {required this.restarted});

  final GameView view;

  /// Those since the last update. In the first one, and after a restart, the whole log.
  final List<GameEvent> events;

  /// The service lost moves. Drop what you made of earlier events.
  final bool restarted;
}

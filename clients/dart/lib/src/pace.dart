import 'messages.g.dart';
import 'scope.dart';

const _shortestHeartbeat = Duration(seconds: 1);
const _longestHeartbeat = Duration(days: 1);
const _heartbeatsMissed = 3;

/// Less than that, to leave time for connecting again.
const _heartbeatsMissedOnAClock = 2.5;

/// So a dead link goes unnoticed for under a hundredth of a player's time, or three seconds.
const _heartbeatsAClock = 300;

/// How soon a game's stream notices a dead link.
class Pace {
  Pace(Duration silence)
    : this._(shorter(longer(silence ~/ _heartbeatsMissed, _shortestHeartbeat), _longestHeartbeat), forever);

  Pace._(this.heartbeat, this.limit);

  /// Both ways, so that the server notices a dead link as soon as this client does.
  final Duration heartbeat;

  /// What the game's clock cuts the silence and a first try down to.
  final Duration limit;

  /// For a player of a game with that clock. It is never slower than this one.
  Pace on(TimeControl? clock) {
    // A server that shows no allowance is too old to take a request for heartbeats.
    if (clock == null || clock.lagAllowance == null) return this;
    final time = (clock.turnTime ?? Duration.zero) + (clock.bank ?? Duration.zero);
    final quick = longer(Duration(seconds: time.inSeconds ~/ _heartbeatsAClock), _shortestHeartbeat);
    return quick < heartbeat ? Pace._(quick, quick * _heartbeatsMissedOnAClock) : this;
  }
}

import 'lag.dart';
import 'messages.g.dart';
import 'view.dart';

/// Tells when the turn has come for a move that was chosen before it.
class Premove {
  Premove(this._chosenIn, String playerId, {required this.wasPlaying})
    : _seat = _chosenIn.state.seats.indexWhere((seat) => seat.occupant?.playerId == playerId) + 1;

  final GameView _chosenIn;
  final int _seat;

  /// A throw or move was on its way, so the premove is for a later position.
  final bool wasPlaying;

  /// Whether the turn that it was meant for will never come.
  bool isOutdated(GameView view) =>
      view.connection == Connection.closed || view.restarts != _chosenIn.restarts || _later(view).any(_overtakes);

  bool isDue(GameView view) {
    final hasThrown = _later(view).any((event) => event.sticksThrown != null && event.seat == _seat);
    final hasMovedOn = _later(view).any((event) => restartsThinking(event, view.state));
    return hasThrown || (view.myTurn?.mustThrow == false && (hasMovedOn || !wasPlaying));
  }

  bool _overtakes(GameEvent event) =>
      event.setEnded != null || (event.seat == _seat && [Actor.clock, Actor.bot].contains(event.actor));

  Iterable<GameEvent> _later(GameView view) => view.events.skip(_chosenIn.events.length);
}

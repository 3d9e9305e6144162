// Keeps the network off a player's clock.

import 'messages.g.dart';
import 'scope.dart';
import 'view.dart';

/// Whether thinking counts from this event. [state] is the one that its message leads to.
bool restartsThinking(GameEvent event, GameState? state) => switch (event.kindCase) {
  GameEventKindCase.drawOffered ||
  GameEventKindCase.drawDeclined ||
  GameEventKindCase.clockAdjusted ||
  GameEventKindCase.none => false,
  GameEventKindCase.seatChanged => event.seat == state?.turn?.seat,
  _ => true,
};

/// How much of a round trip the next move is not sure to be given back.
Duration uncovered(GameView view, Duration roundTrip) {
  // A timeout waits for a move only once its seat has sent a think time.
  final hasSent = view.events.any((event) => event.seat == view.state.turn?.seat && event.lag != null);
  final allowance = hasSent ? view.game.clock?.lagAllowance : null;
  return longer(roundTrip - (allowance ?? Duration.zero), Duration.zero);
}

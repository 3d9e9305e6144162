import 'crypto.dart';
import 'messages.g.dart';
import 'view.dart';

/// By the number of open sticks.
const _results = [Throw.alti, Throw.kos, Throw.ikilinc, Throw.uculunc, Throw.akDort];

/// This device's share in a game's throws, and the check of them.
class ThrowCheck {
  final List<int> entropy = randomBytes(16);

  /// The version from which this device first threw.
  int? firstThrownAfter;

  Fairness judge(Game game, GameState state, List<GameEvent> events) {
    if (game.seedHash.isEmpty) return Fairness.none;
    final seed = state.outcome?.seed;
    if (seed == null) return Fairness.pending;
    final isCommitted = seed.isNotEmpty && _areEqual(sha256(seed), game.seedHash);
    final throws = events.where((event) => event.sticksThrown != null);
    return isCommitted && _allHold(seed, throws) ? Fairness.verified : Fairness.failed;
  }

  bool _allHold(List<int> seed, Iterable<GameEvent> throws) {
    final firstOwn = throws.where((event) => event.version > (firstThrownAfter ?? double.infinity)).firstOrNull;
    final entropyOfSeat = <int, List<int>>{};
    for (final (index, event) in throws.indexed) {
      final thrown = event.sticksThrown!;
      final isFirstOwn = event == firstOwn && event.actor == Actor.player;
      // A seat keeps the first entropy that it sent, from whichever device.
      final used = entropyOfSeat[event.seat] ?? (isFirstOwn ? entropy : thrown.entropy);
      if (used.isNotEmpty) entropyOfSeat[event.seat] = used;
      final bits = hmacSha256(seed, [...bigEndian64(index), ...used]).first;
      final open = List.generate(4, (stick) => (bits >> stick).isOdd);
      final result = _results[open.where((isOpen) => isOpen).length];
      if (!_areEqual(thrown.entropy, used) || !_areEqual(thrown.open, open) || thrown.result != result) return false;
    }
    return true;
  }
}

bool _areEqual(List<Object> one, List<Object> other) => one.join(',') == other.join(',');

import 'dart:math';

import 'exceptions.dart';
import 'scope.dart';

const _firstPause = Duration(milliseconds: 100);
const _longestPause = Duration(seconds: 3);

/// The pauses in one run of failures. They have jitter, so that what failed together does not retry together.
class Backoff {
  /// A token that is refused though it has not expired is renewed once in a run.
  bool hasRenewed = false;
  int _failures = 0;
  final _sinceFirstFailure = Stopwatch();

  /// A game's clock may cut the first try short. That doubles with each failure, for a link that is only slow.
  Duration limitOfTry(Duration first, Duration longest) {
    var limit = first;
    for (var failure = 0; failure < _failures && limit < longest; failure++) {
      limit *= 2;
    }
    return shorter(limit, longest);
  }

  /// Null once the next try would come after [patience].
  Duration? pauseAfter(MeydanException error, Duration patience) {
    final jittered = limitOfTry(_firstPause, _longestPause) * (0.5 + Random().nextDouble() / 2);
    final pause = (error.refusal?.retryAfter ?? Duration.zero) + jittered;
    _failures++;
    _sinceFirstFailure.start();
    return _sinceFirstFailure.elapsed + pause <= patience ? pause : null;
  }
}

import 'exceptions.dart';
import 'messages.g.dart';

/// Nobody chooses a move this soon after seeing the last one.
const _doubleTap = Duration(milliseconds: 300);

/// Lets one throw or move be made from each position, and no tap just after it shows.
class TapGuard {
  final _clock = Stopwatch()..start();
  GameState? _playedFrom;
  Duration _nextTapFrom = Duration.zero;
  Duration _nextPremoveFrom = Duration.zero;

  void begin(GameState from, {required bool isTap}) {
    final isTooSoon = isTap && _clock.elapsed < _nextTapFrom;
    if (isPlayingFrom(from) || isTooSoon) throw DoubleTapException();
    _playedFrom = from;
    _nextPremoveFrom = isTap ? _clock.elapsed + _doubleTap : Duration.zero;
  }

  void checkPremove() {
    if (_clock.elapsed < _nextPremoveFrom) throw DoubleTapException();
  }

  /// The stream can show a move long before its reply comes.
  void see(GameState state) {
    if (_playedFrom case final from? when !isPlayingFrom(state)) end(from, mayHaveMoved: true);
  }

  void end(GameState from, {required bool mayHaveMoved}) {
    if (!isPlayingFrom(from)) return;
    _playedFrom = null;
    if (mayHaveMoved) _nextTapFrom = _clock.elapsed + _doubleTap;
  }

  bool isPlayingFrom(GameState state) => _playedFrom?.version == state.version && _playedFrom?.tag == state.tag;
}

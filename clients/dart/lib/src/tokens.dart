import 'exceptions.dart';
import 'messages.g.dart';
import 'scope.dart';

/// Calls that need a token at the same time share one fetch.
class Tokens {
  Tokens(this._callback, this._limit, this._life);

  final Future<String> Function() _callback;
  final Duration _limit;
  final Scope _life;
  Future<String>? _fetching;
  String? _current;

  Future<String> current() async {
    final String token;
    try {
      token = _current ?? await (_fetching ??= _fetch().whenComplete(() => _fetching = null));
    } catch (cause) {
      throw NoTokenException(cause);
    }
    // An HTTP client's own error would quote it.
    if (RegExp(r'^[!-~]+$').hasMatch(token)) return _current = token;
    throw RefusedException(ErrorReason.badToken, Code.unauthenticated, 'the token is no JWT');
  }

  void discard(String? used) {
    if (_current == used) _current = null;
  }

  Future<String> _fetch() async => (await _life.within(_limit, Future.sync(_callback))).trim();
}

import 'dart:async';

import 'link.dart';
import 'messages.g.dart';
import 'scope.dart';

/// One `PlayGame` stream.
class PlaySocket {
  PlaySocket(this._socket, this._scope, WatchGameRequest watch) : _heartbeat = watch.heartbeat! {
    _socket.send(PlayGameRequest(watch: watch));
    _scope.onEnd(() {
      for (final (_, answer) in _waiting) {
        answer.complete(null);
      }
      _waiting.clear();
    });
  }

  final MessageSocket<PlayGameResponse> _socket;
  final Scope _scope;
  final Duration _heartbeat;
  final _sinceHeartbeat = Stopwatch()..start();

  /// With their request ids, oldest first. Signals have none, and are answered in order.
  final _waiting = <(String, Completer<Answer?>)>[];

  bool get isOpen => !_scope.hasEnded;

  /// Null if the stream closes first.
  Future<Answer?> ask(String requestId, PlayGameRequest request) {
    _socket.send(request);
    _waiting.add((requestId, Completer()));
    return _waiting.last.$2.future;
  }

  Future<WatchGameResponse> nextUpdate() async {
    while (true) {
      final PlayGameResponse(:update, :answers) = await _socket.next();
      // It goes in reply to a message, while the radio is awake anyway.
      if (_sinceHeartbeat.elapsed >= _heartbeat ~/ 2) {
        _sinceHeartbeat.reset();
        _socket.send(const PlayGameRequest());
      }
      for (final answer in answers) {
        final index = _waiting.indexWhere((waiting) => waiting.$1 == answer.requestId);
        if (index >= 0) _waiting.removeAt(index).$2.complete(answer);
      }
      if (update != null) return update;
    }
  }
}

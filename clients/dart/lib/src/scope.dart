import 'dart:async';

import 'exceptions.dart';

/// No limit on time.
const Duration forever = Duration(days: 36500);

Duration shorter(Duration one, Duration other) => one < other ? one : other;

Duration longer(Duration one, Duration other) => one > other ? one : other;

/// A stretch of work that can be cut short, as a future cannot. It ends with any of its parents.
class Scope {
  Scope([List<Scope> parents = const []]) {
    for (final parent in parents) {
      onEnd(parent.onEnd(end));
    }
  }

  final _endings = <void Function()>[];
  bool hasEnded = false;

  /// Gives a function that takes the callback off again.
  void Function() onEnd(void Function() callback) {
    hasEnded ? callback() : _endings.add(callback);
    return () => _endings.remove(callback);
  }

  void end() {
    hasEnded = true;
    while (_endings.isNotEmpty) {
      _endings.removeLast()();
    }
  }

  /// Completes as [work] does, unless the time or the scope ends first.
  Future<T> within<T>(Duration limit, Future<T> work) {
    final first = Completer<T>();
    void fail(Object error, [StackTrace? trace]) => first.isCompleted ? null : first.completeError(error, trace);
    final timer = Timer(limit, () => fail(UnreachableException('no answer in ${limit.inMilliseconds} ms')));
    final stopListening = onEnd(() => fail(ClosedException()));
    unawaited(work.then((value) => first.isCompleted ? null : first.complete(value), onError: fail));
    return first.future.whenComplete(timer.cancel).whenComplete(stopListening);
  }

  /// Returns after [pause], or sooner if the scope ends.
  Future<void> rest(Duration pause) => within(pause, Completer<void>().future).onError<MeydanException>((_, _) {});
}

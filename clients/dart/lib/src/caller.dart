import 'dart:async';

import 'backoff.dart';
import 'exceptions.dart';
import 'link.dart';
import 'messages.g.dart';
import 'options.dart';
import 'scope.dart';
import 'tokens.dart';
import 'view.dart';

/// A stream that fails sooner than this goes on with the same run of failures.
const _steadyStream = Duration(seconds: 1);

/// One stream's side of [Caller.stream].
abstract class StreamReader<T> {
  /// For how long a run of failures may last.
  Duration get patience => forever;

  /// What a game's clock cuts the silence and the first try at opening down to.
  Duration get quickLimit => forever;

  Future<Opened<T>> open(Link link);

  /// True once it has all that it wants.
  FutureOr<bool> receive(T message, Link link, {required bool isFirst});

  void showConnection(Connection connection, MeydanException? error) {}
}

/// Makes calls and keeps streams open, through whatever another try can mend.
class Caller {
  Caller(this.options);

  final Options options;

  /// It ends when the client is closed.
  final Scope life = Scope();
  late final _tokens = options.token == null ? null : Tokens(options.token!, options.callTimeout, life);

  /// To interrupt what is under way, each is ended and replaced.
  late Scope _calls = Scope([life]), _streams = Scope([life]);
  bool _isAsleep = false;

  /// [send] must make the very same request each time. Once maintenance has refused it, [isStillWanted] takes the
  /// place of [patience], since the replicas may be stopped meanwhile.
  Future<T> call<T>(
    Future<T> Function(Link) send, {
    Duration? patience,
    Duration firstTry = forever,
    bool Function()? isStillWanted,
  }) async {
    var backoff = Backoff();
    var mayHaveHappened = false;
    var patienceLeft = () => patience ?? options.patience;
    while (true) {
      final limit = backoff.limitOfTry(firstTry, options.callTimeout);
      try {
        return await _attempt(_calls, (link) => link.scope.within(limit, send(link)));
      } on MeydanException catch (caught) {
        final isWoken = caught is ClosedException && !life.hasEnded;
        final error = isWoken ? UnreachableException('the connection was replaced') : caught;
        mayHaveHappened |= error.leavesOutcomeUnknown || error is ClosedException;
        if (mayHaveHappened) error.markOutcomeUnknown();
        if (isStillWanted != null && error.isFor(ErrorReason.maintenance)) {
          // The pauses stay short, since the clock runs again as soon as it is over.
          backoff = Backoff();
          patienceLeft = () => isStillWanted() ? forever : Duration.zero;
        }
        await _calls.rest(_pauseAfter(error, backoff, patienceLeft()) ?? (throw error));
      }
    }
  }

  /// Opens the stream again whenever it ends, until the reader is done. [owner] is within [life].
  Future<void> stream<T>(StreamReader<T> reader, Scope owner) async {
    var wasAsleep = false;
    while (!owner.hasEnded) {
      final stretch = Scope([_streams, owner]);
      if (_isAsleep != wasAsleep) reader.showConnection(_isAsleep ? Connection.asleep : Connection.reconnecting, null);
      wasAsleep = _isAsleep;
      try {
        if (!wasAsleep) return await _resume(reader, stretch);
        await stretch.rest(forever);
      } on ClosedException {
        // The app has put it to sleep, woken it or closed it.
      } finally {
        stretch.end();
      }
    }
    throw ClosedException();
  }

  void sleep() {
    _isAsleep = true;
    _streams = _replace(_streams);
  }

  void wake() {
    _isAsleep = false;
    _streams = _replace(_streams);
    _calls = _replace(_calls);
  }

  Scope _replace(Scope old) {
    old.end();
    return Scope([life]);
  }

  Future<void> _resume<T>(StreamReader<T> reader, Scope stretch) async {
    var backoff = Backoff();
    while (true) {
      final sinceOpening = Stopwatch();
      try {
        return await _attempt(stretch, (link) async {
          final opened = await link.scope.within(
            backoff.limitOfTry(reader.quickLimit, options.callTimeout),
            reader.open(link),
          );
          sinceOpening.start();
          var isDone = await reader.receive(opened.first, link, isFirst: true);
          while (!isDone) {
            final message = await link.scope.within(shorter(reader.quickLimit, options.silence), opened.next());
            isDone = await reader.receive(message, link, isFirst: false);
          }
        });
      } on MeydanException catch (error) {
        if (sinceOpening.elapsed >= _steadyStream) backoff = Backoff();
        final pause = _pauseAfter(error, backoff, reader.patience) ?? (throw error);
        reader.showConnection(Connection.reconnecting, error);
        await stretch.rest(pause);
      }
    }
  }

  /// A token that has been refused is not used again.
  Future<T> _attempt<T>(Scope parent, Future<T> Function(Link) work) async {
    if (parent.hasEnded) throw ClosedException();
    final scope = Scope([parent]);
    String? token;
    try {
      if (_tokens != null) token = await scope.within(forever, _tokens.current());
      return await work(Link(options, token, scope));
    } on RefusedException catch (refusal) {
      if (refusal.code == Code.unauthenticated) _tokens?.discard(token);
      rethrow;
    } finally {
      scope.end();
    }
  }

  /// Null if there is to be no other try.
  Duration? _pauseAfter(MeydanException error, Backoff backoff, Duration patience) {
    final isRefusedToken = _tokens != null && error.refusal?.code == Code.unauthenticated;
    final isRenewable = isRefusedToken && (error.isFor(ErrorReason.tokenExpired) || !backoff.hasRenewed);
    backoff.hasRenewed |= isRefusedToken;
    final pause = isRenewable || error.mayPass ? backoff.pauseAfter(error, patience) : null;
    // Apart, so that a callback that throws does not end the retries.
    if (pause != null) scheduleMicrotask(() => options.onRetry?.call(error));
    return pause;
  }
}

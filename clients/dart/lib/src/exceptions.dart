import 'messages.g.dart';

/// gRPC's status codes, each at its number.
enum Code {
  ok,
  canceled,
  unknown,
  invalidArgument,
  deadlineExceeded,
  notFound,
  alreadyExists,
  permissionDenied,
  resourceExhausted,
  failedPrecondition,
  aborted,
  outOfRange,
  unimplemented,
  internal,
  unavailable,
  dataLoss,
  unauthenticated,
}

/// Every failure of the library. It is not sealed, since it may gain kinds.
abstract final class MeydanException implements Exception {
  MeydanException(this.message, [this.cause]);

  final String message;
  final Object? cause;
  bool _isOutcomeUnknown = false;

  /// The call may have taken effect all the same.
  bool get isOutcomeUnknown => _isOutcomeUnknown;

  @override
  String toString() => 'MeydanException: ${[message, if (cause != null) cause].join(': ')}';
}

/// The service said no.
final class RefusedException extends MeydanException {
  RefusedException(this.reason, this.code, super.message, {this.metadata = const {}, this.field, this.retryAfter});

  /// Unspecified if this library doesn't know it.
  final ErrorReason reason;
  final Code code;

  /// Such as `rule` for an illegal move.
  final Map<String, String> metadata;

  /// For an invalid field.
  final String? field;

  /// For a limit that was reached.
  final Duration? retryAfter;
}

/// No answer came.
final class UnreachableException extends MeydanException {
  UnreachableException(super.message, [super.cause]);
}

/// The token callback failed, or took too long.
final class NoTokenException extends MeydanException {
  NoTokenException(Object cause) : super('the token callback gave no token', cause);
}

/// A throw or move came too soon after the last one, and was not sent.
final class DoubleTapException extends MeydanException {
  DoubleTapException() : super('taken for a double tap; a program passes the state that it chose from');
}

/// The app has closed the client or the session.
final class ClosedException extends MeydanException {
  ClosedException() : super('closed by the app');
}

/// A limit that lasts longer is reported rather than waited out.
const _longestLimit = Duration(seconds: 10);

/// What a failure means for trying again.
extension Retrying on MeydanException {
  RefusedException? get refusal => this is RefusedException ? this as RefusedException : null;

  bool isFor(ErrorReason reason) => refusal?.reason == reason;

  bool get leavesOutcomeUnknown =>
      this is UnreachableException || (refusal?.code == Code.unavailable && !isFor(ErrorReason.maintenance));

  /// Whether the same request could succeed later.
  bool get mayPass {
    final retryAfter = refusal?.retryAfter;
    return retryAfter == null ? leavesOutcomeUnknown || this is NoTokenException : retryAfter <= _longestLimit;
  }

  /// For a call of which some try may have taken effect.
  void markOutcomeUnknown() {
    // Only these refusals come after the service has looked for a repeat, and so rule out an earlier try.
    _isOutcomeUnknown = ![Code.failedPrecondition, Code.aborted].contains(refusal?.code);
  }
}

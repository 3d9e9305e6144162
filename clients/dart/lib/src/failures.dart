// The three forms in which the service reports a failure.

import 'dart:convert';
import 'dart:io';

import 'exceptions.dart';
import 'json.dart';
import 'messages.g.dart';

/// A failure's close code is this plus its gRPC code.
const _firstPrivateCode = 4000;

/// A close has no room for the delay, and this is the one that the server gives for a stream.
const _retryAfterClose = Duration(seconds: 1);

/// Without a reason, these come from a proxy or another service, which would only say so again.
const _lastingStatuses = {
  HttpStatus.unauthorized: Code.unauthenticated,
  HttpStatus.forbidden: Code.permissionDenied,
  HttpStatus.notFound: Code.unimplemented,
  HttpStatus.unsupportedMediaType: Code.unimplemented,
  HttpStatus.notImplemented: Code.unimplemented,
};

Code _codeOf(int number) => Code.values.elementAtOrNull(number) ?? Code.unknown;

ErrorReason _reasonOf(Object? name) => ErrorReason.fromJson('ERROR_REASON_$name');

MeydanException failureOfCall(int status, String body) {
  try {
    return _refusalIn(readObject(jsonDecode(body)));
  } on FormatException {
    final (code, message) = (_lastingStatuses[status], 'HTTP status $status');
    return code == null ? UnreachableException(message) : RefusedException(ErrorReason.unspecified, code, message);
  }
}

RefusedException _refusalIn(Map<String, Object?> error) {
  final details = {for (final detail in readList(error['details'], readObject)) detail['type']: detail['debug']};
  Map<String, Object?>? detail(String name) => readOptional(details['google.rpc.$name'], readObject);
  final info = detail('ErrorInfo');
  if (info == null || info['domain'] != 'meydan') throw const FormatException('it is not from the service');
  final name = readString(error['code']).replaceAll('_', '');
  final violations = readList(detail('BadRequest')?['fieldViolations'], readObject);
  return RefusedException(
    _reasonOf(info['reason']),
    Code.values.firstWhere((code) => code.name.toLowerCase() == name, orElse: () => Code.unknown),
    readOptional(error['message'], readString) ?? '',
    metadata: readMap(info['metadata'], readString),
    field: readOptional(violations.firstOrNull?['field'], readString),
    retryAfter: readOptional(detail('RetryInfo')?['retryDelay'], readDuration),
  );
}

/// As the same request would have failed in a call.
MeydanException failureOfRequest(Failure failure) {
  final Failure(:code, :reason, :message, :metadata, :retryDelay) = failure;
  if (_codeOf(code) == Code.deadlineExceeded) return UnreachableException(message);
  final others = {...metadata}..remove('field');
  return RefusedException(
    reason,
    _codeOf(code),
    message,
    metadata: others,
    field: metadata['field'],
    retryAfter: retryDelay,
  );
}

MeydanException failureOfClose(int closeCode, String text) {
  final [name, ...words] = text.split(': ');
  // A failure that has no reason has its code's name in that place.
  final hasReason = words.isNotEmpty && !['UNAVAILABLE', 'DEADLINE_EXCEEDED'].contains(name);
  if (closeCode <= _firstPrivateCode || !hasReason) return UnreachableException('the WebSocket closed with $closeCode');
  final reason = _reasonOf(name);
  return RefusedException(
    reason,
    _codeOf(closeCode - _firstPrivateCode),
    words.join(': '),
    field: reason == ErrorReason.invalidField ? words.first : null,
    retryAfter: reason == ErrorReason.limitReached ? _retryAfterClose : null,
  );
}

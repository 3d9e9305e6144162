// The plain values of protobuf's JSON, for the generated messages.

import 'dart:convert';

abstract interface class ProtoMessage {
  /// In protobuf's JSON.
  Map<String, Object?> toJson();
}

typedef Read<T> = T Function(Object? json);

T _expect<T>(Object? json) => json is T ? json : throw FormatException('expected $T');

Map<String, Object?> readObject(Object? json) => _expect(json);

T? readOptional<T>(Object? json, Read<T> read) => json == null ? null : read(json);

List<T> readList<T>(Object? json, Read<T> read) => List.unmodifiable(_expect<List<Object?>>(json ?? []).map(read));

Map<String, T> readMap<T>(Object? json, Read<T> read) =>
    Map.unmodifiable(readObject(json ?? <String, Object?>{}).map((key, item) => MapEntry(key, read(item))));

int readInteger(Object? json) => _expect(json);

double readDouble(Object? json) => json is num ? json.toDouble() : double.parse(readString(json));

bool readBoolean(Object? json) => _expect(json);

String readString(Object? json) => _expect(json);

List<int> readBytes(Object? json) => base64.decode(readString(json));

String writeBytes(List<int> bytes) => base64.encode(bytes);

Duration readDuration(Object? json) {
  final seconds = double.parse(readString(json).replaceFirst('s', ''));
  return Duration(microseconds: (seconds * Duration.microsecondsPerSecond).round());
}

String writeDuration(Duration duration) =>
    '${(duration.inMicroseconds / Duration.microsecondsPerSecond).toStringAsFixed(6)}s';

DateTime readTime(Object? json) => DateTime.parse(readString(json));

String writeTime(DateTime time) => time.toUtc().toIso8601String();

import 'scope.dart';

/// The server's time, carried forward on this device's monotonic clock.
class ServerClock {
  final _sinceStart = Stopwatch()..start();
  DateTime _start = DateTime.now();

  /// A message can be late but never early, so within one stream the time that is furthest on is the truest.
  void hear(DateTime serverTime, {required bool isNewStream}) {
    final start = serverTime.subtract(_sinceStart.elapsed);
    if (isNewStream || start.isAfter(_start)) _start = start;
  }

  Duration until(DateTime time) => longer(time.difference(_start) - _sinceStart.elapsed, Duration.zero);
}

// Puts the Dart library under the conformance suite. clients/README.md has the protocol.

import 'dart:async';
import 'dart:convert';
import 'dart:io';

import 'package:meydan_client/meydan_client.dart';

typedef Command = Map<String, Object?>;

final answers = StreamController<Object?>();
final nextAnswer = StreamIterator(answers.stream);
final sinceShown = Stopwatch()..start();
late MeydanClient client;
late GameSession session;

void main() => utf8.decoder.bind(stdin).transform(const LineSplitter()).listen((line) async {
  final command = jsonDecode(line) as Command;
  try {
    say({'id': command['id'], 'value': await run(command)});
  } on MeydanException catch (error) {
    say({'id': command['id'], 'error': describeError(error)});
  }
});

void say(Map<String, Object?> message) => stdout.add(utf8.encode('${jsonEncode(message)}\n'));

Future<Object?> run(Command command) async {
  Duration millis(String name, Duration usual) =>
      command[name] is num ? Duration(milliseconds: (command[name] as num).round()) : usual;
  switch (command['do']) {
    case 'connect':
      client = MeydanClient(
        command['url'] as String,
        token: askForToken,
        callTimeout: millis('callTimeoutMs', const Duration(seconds: 10)),
        patience: millis('patienceMs', const Duration(seconds: 60)),
        silence: millis('silenceMs', const Duration(seconds: 45)),
      );
    case 'answer':
      answers.add(command['value']);
    case 'join':
      session = await client.join(command['game'] as String, command['player'] as String? ?? '');
      session.signals.listen(
        (signal) => say({
          'signal': [signal.seat, signal.code],
        }),
      );
      report('update', session.updates().map(describeUpdate));
    case 'play':
      await play();
    case 'think':
      return think(millis('forMs', Duration.zero), millis('untilMsLeft', Duration.zero));
    case 'tap':
      for (final pit in command['pits'] as List<Object?>) {
        await session.move(moveIn({'pit': pit}));
      }
    case 'premove':
      return session.premove(moveIn(command));
    case 'tapAndPremove':
      session.move(moveIn(command)).ignore();
      return session.premove(moveIn(command));
    case 'cancelPremove':
      session.cancelPremove();
    case 'startThinking':
      session.startThinking();
    case 'signal':
      await session.sendSignal(command['code'] as int);
    case 'abort':
      await session.abort();
    case 'resign':
      await session.resign();
    case 'offerDraw':
      await session.offerDraw();
    case 'answerDraw':
      await session.answerDraw(accept: command['accept'] as bool);
    case 'clocks':
      final deadline = session.view.absent.firstOrNull?.deadline;
      return {
        'timeLeftMs': session.timeLeft()?.inMilliseconds,
        'banksMs': [
          for (final seat in [1, 2]) session.bank(seat)?.inMilliseconds,
        ],
        'absenceMs': deadline == null ? null : session.timeUntil(deadline).inMilliseconds,
      };
    case 'follow':
      report('list', client.followPlayer(command['player'] as String).map(describeList));
    case 'review':
      return (await client.review(command['game'] as String)).moves.length;
    case 'sleep':
      client.sleep();
    case 'wake':
      client.wake();
    case 'leave':
      session.close();
    case 'close':
      client.close();
    case final name:
      throw ArgumentError('there is no command $name');
  }
  return null;
}

Future<String> askForToken() async {
  say({
    'ask': {'token': true},
  });
  await nextAnswer.moveNext();
  return nextAnswer.current as String? ?? (throw Exception('offline'));
}

Move moveIn(Command command) => switch (command) {
  {'pit': final int pit} => Move(mangala: MangalaMove(pit: pit)),
  _ => Move(kos: KosMove(fromHole: command['from'] as int, toHole: command['to'] as int)),
};

Future<void> play() {
  final GameView(:state, :myTurn!) = session.view;
  return myTurn.mustThrow ? session.throwSticks(state) : session.move(myTurn.legalMoves.first.move!, state);
}

Future<double> think(Duration time, Duration untilLeft) async {
  while (sinceShown.elapsed < time && session.timeLeft()! > untilLeft) {
    await Future<void>.delayed(const Duration(milliseconds: 1));
  }
  final thoughtMs = sinceShown.elapsedMicroseconds / 1000;
  await play();
  return thoughtMs;
}

void report(String name, Stream<Object> reports) => reports.listen(
  (report) => say({name: report}),
  onError:
      (Object error) => say({
        'end': {'error': describeError(error as MeydanException)},
      }),
  onDone:
      () => say({
        'end': {'error': null},
      }),
  cancelOnError: true,
);

Object describeError(MeydanException error) => {
  'reason': switch (error) {
    RefusedException(:final reason) => reason.toJson().replaceFirst('ERROR_REASON_', ''),
    UnreachableException() => 'UNREACHABLE',
    NoTokenException() => 'NO_TOKEN',
    DoubleTapException() => 'DOUBLE_TAP',
    ClosedException() => 'CLOSED',
    _ => '$error',
  },
  if (error is RefusedException) ...{
    'rule': error.metadata['rule'],
    'field': error.field,
    'retryAfterMs': error.retryAfter?.inMilliseconds,
  },
  'isOutcomeUnknown': error.isOutcomeUnknown,
};

Object describeUpdate(GameUpdate update) {
  final GameUpdate(:view, :events, :restarted) = update;
  if (events.isNotEmpty) sinceShown.reset();
  return {
    'events': [
      for (final event in events) [event.version, event.tag],
    ],
    'restarted': restarted,
    'version': view.state.version,
    'isMyTurn': view.myTurn != null,
    'hasEnded': view.outcome != null,
    'isInMaintenance': view.maintenance != null,
    'absent': [for (final absence in view.absent) absence.seat],
    'throws': view.throws.name,
    'connection': view.connection.name,
  };
}

Object describeList(GameList list) {
  Object brief(List<ListedGame> games) => [
    for (final listed in games) [listed.game?.gameId, listed.state?.version],
  ];
  return {'running': brief(list.running), 'changed': brief(list.changed), 'connection': list.connection.name};
}

import 'dart:convert';

import 'crypto.dart';
import 'exceptions.dart';
import 'lag.dart';
import 'messages.g.dart';
import 'premove.dart';
import 'scope.dart';
import 'view.dart';
import 'watcher.dart';

/// A stream that is this far behind an action's reply is opened again.
const _longestCatchUp = Duration(seconds: 2);

GameSession sessionOf(Watcher watcher) => GameSession._(watcher);

/// One game, for a player or a spectator. An action returns once [view] shows it, or throws a [MeydanException].
final class GameSession {
  GameSession._(this._watcher) : _gameId = _watcher.gameId, _playerId = _watcher.playerId;

  final Watcher _watcher;
  final String _gameId;
  final String _playerId;
  bool _isClosed = false;

  /// A premove waits for as long as it is this one.
  Premove? _premove;

  GameView get view => _watcher.view;

  /// The signals that come while it is listened to, the player's own among them.
  Stream<Signal> get signals => _watcher.signals.stream;

  /// Every event once and in order, and each change of the view. A slow listener gets more in one update.
  /// It ends with the game or the session, or with a failure that trying again cannot mend.
  Stream<GameUpdate> updates() => Stream.multi((listener) async {
    // An async* function could not be cancelled while it waits.
    listener.onResume = listener.onCancel = _watcher.recheck;
    GameView? last;
    while (last?.connection != Connection.closed) {
      await _watcher.until((view) => !listener.hasListener || (view != last && !listener.isPaused));
      if (!listener.hasListener) return;
      final restarted = last != null && last.restarts != view.restarts;
      final known = restarted ? 0 : last?.events.length ?? 0;
      listener.addSync(GameUpdate(last = view, view.events.sublist(known), restarted: restarted));
    }
    if (last?.error case final error?) listener.addError(error);
    await listener.close();
  });

  /// Makes one of the turn's legal moves. While the last throw or move is on its way, and for 300 ms after it, this
  /// throws [DoubleTapException]. A program passes the state that it chose from, and is spared those 300 ms.
  /// A screen must not.
  Future<void> move(Move move, [GameState? chosenFrom]) => _play(
    chosenFrom,
    (seen, thought) => _send(
      (id) => PlayGameRequest(
        makeMove: MakeMoveRequest(
          gameId: _gameId,
          playerId: _playerId,
          requestId: id,
          expectedVersion: seen.version,
          expectedTag: seen.tag,
          thinkTime: thought,
          move: move,
        ),
      ),
    ),
  );

  /// Throws with this session's entropy, and is guarded as [move] is.
  Future<void> throwSticks([GameState? chosenFrom]) => _play(chosenFrom, (seen, thought) async {
    final check = _watcher.throwCheck;
    final reached = await _send(
      (id) => PlayGameRequest(
        throwSticks: ThrowSticksRequest(
          gameId: _gameId,
          playerId: _playerId,
          requestId: id,
          expectedVersion: seen.version,
          expectedTag: seen.tag,
          thinkTime: thought,
          entropy: check.entropy,
        ),
      ),
    );
    check.firstThrownAfter ??= seen.version;
    return reached;
  });

  /// Makes that move as soon as the player has moves to choose from, which in Kös is after their throw. False if it
  /// was dropped: it was not among them, the game went on without the player, or it was cancelled or replaced.
  /// Within 300 ms of a tap, this throws [DoubleTapException].
  Future<bool> premove(Move move) async {
    _watcher.taps.checkPremove();
    cancelPremove();
    final premove = _premove = Premove(view, _playerId, wasPlaying: _watcher.taps.isPlayingFrom(view.state));
    bool isDropped(GameView view) => _premove != premove || premove.isOutdated(view);
    final decided = await _watcher.until((view) => isDropped(view) || premove.isDue(view));
    final isLegal = decided.myTurn?.legalMoves.any((legal) => jsonEncode(legal.move) == jsonEncode(move)) ?? false;
    if (isDropped(decided) || !isLegal) return false;
    await this.move(move, decided.state);
    return true;
  }

  /// Drops a premove that has not been sent. So does a throw or move that fails.
  void cancelPremove() {
    _premove = null;
    _watcher.recheck();
  }

  /// Says that the position is only now before the player, as when its animation has ended. Their thinking otherwise
  /// counts from when [view] showed it.
  void startThinking() => _watcher.thinking.reset();

  /// Voids a game that has `allowAbort`, before the player's side has moved.
  Future<void> abort() =>
      _act((id) => PlayGameRequest(abortGame: AbortGameRequest(gameId: _gameId, playerId: _playerId, requestId: id)));

  Future<void> resign() =>
      _act((id) => PlayGameRequest(resign: ResignRequest(gameId: _gameId, playerId: _playerId, requestId: id)));

  Future<void> offerDraw() =>
      _act((id) => PlayGameRequest(offerDraw: OfferDrawRequest(gameId: _gameId, playerId: _playerId, requestId: id)));

  Future<void> answerDraw({required bool accept}) => _act(
    (id) => PlayGameRequest(
      answerDraw: AnswerDrawRequest(gameId: _gameId, playerId: _playerId, requestId: id, accept: accept),
    ),
  );

  /// Passes a number from 1 to 65535, such as an emote's, to the game's open streams. It is tried only once.
  Future<void> sendSignal(int code) async {
    if (_isClosed) throw ClosedException();
    final request = PlayGameRequest(sendSignal: SendSignalRequest(gameId: _gameId, playerId: _playerId, code: code));
    await _watcher.gameStream.act('', request, patience: Duration.zero);
  }

  /// For the current turn, its bank included. On the player's own, it is the time in which a move can still be made
  /// over this link. Null while no clock runs.
  Duration? timeLeft() {
    final deadline = view.state.turn?.deadline;
    if (deadline == null || view.maintenance != null) return null;
    if (view.state.turn?.playerId != _playerId) return timeUntil(deadline);
    return longer(timeUntil(deadline) - uncovered(view, _watcher.gameStream.roundTrip), Duration.zero);
  }

  /// For a seat, from 1. Null without a bank.
  Duration? bank(int seat) {
    final held = view.state.seats.asMap()[seat - 1];
    final bank = held?.bank;
    if (held == null || bank == null) return null;
    // The deadline is then the limit's, and says nothing of the bank.
    final isLimited = held.ownTurns == 0 && (view.game.clock?.firstMoveLimit ?? bank) < bank;
    return view.state.turn?.seat == seat && !isLimited ? shorter(bank, timeLeft() ?? bank) : bank;
  }

  /// By the server's clock, as for an absence's deadline or the end of a pause. Zero once it has passed.
  Duration timeUntil(DateTime time) => _watcher.clock.until(time);

  /// Leaves the game's stream. An action that is on its way goes on, but no longer waits for maintenance to end.
  void close() {
    _isClosed = true;
    _watcher.close(null);
  }

  Future<void> _play(GameState? chosenFrom, Future<int> Function(GameState seen, Duration thought) send) async {
    final from = chosenFrom ?? view.state;
    var mayHaveMoved = true;
    _watcher.taps.begin(from, isTap: chosenFrom == null);
    try {
      final reached = await send(from, _watcher.thinking.elapsed);
      _watcher.spendTurn(from);
      await _catchUp(reached);
    } on MeydanException catch (error) {
      mayHaveMoved = error.isOutcomeUnknown;
      cancelPremove();
      rethrow;
    } finally {
      _watcher.taps.end(from, mayHaveMoved: mayHaveMoved);
    }
  }

  Future<void> _act(PlayGameRequest Function(String requestId) build) async => _catchUp(await _send(build));

  /// Gives the game's version after the action.
  Future<int> _send(PlayGameRequest Function(String requestId) build) {
    if (_isClosed) throw ClosedException();
    final requestId = base64Url.encode(randomBytes(15));
    return _watcher.gameStream.act(requestId, build(requestId), isStillWanted: () => !_isClosed);
  }

  Future<void> _catchUp(int version) async {
    bool isShown(GameView view) =>
        view.state.version >= version || [Connection.asleep, Connection.closed].contains(view.connection);
    final shown = _watcher.until(isShown).then((_) => true);
    if (await shown.timeout(_longestCatchUp, onTimeout: () => false)) return;
    _watcher.reopen();
    await shown.timeout(_longestCatchUp, onTimeout: () => false);
  }
}

// Generated from the protos by clients/generator/main.js. Do not edit.
// dart format off

import 'json.dart';

final class AbortGameRequest implements ProtoMessage {
  const AbortGameRequest({
    this.gameId = '',
    this.requestId = '',
    this.playerId = '',
  });

  factory AbortGameRequest.fromJson(Object? source) {
    final json = readObject(source);
    return AbortGameRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
      requestId: readOptional(json['requestId'], readString) ?? '',
      playerId: readOptional(json['playerId'], readString) ?? '',
    );
  }

  final String gameId;

  final String requestId;

  /// Aborts as that player may. A player's token implies it.
  final String playerId;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (requestId != '') 'requestId': requestId,
    if (playerId != '') 'playerId': playerId,
  };
}

final class AbortGameResponse implements ProtoMessage {
  const AbortGameResponse({
    this.state,
    this.events = const [],
    this.replayed = false,
  });

  factory AbortGameResponse.fromJson(Object? source) {
    final json = readObject(source);
    return AbortGameResponse(
      state: readOptional(json['state'], GameState.fromJson),
      events: readList(json['events'], GameEvent.fromJson),
      replayed: readOptional(json['replayed'], readBoolean) ?? false,
    );
  }

  final GameState? state;

  final List<GameEvent> events;

  final bool replayed;

  @override
  Map<String, Object?> toJson() => {
    if (state case final value?) 'state': value.toJson(),
    if (events.isNotEmpty) 'events': [for (final item in events) item.toJson()],
    if (replayed != false) 'replayed': replayed,
  };
}

final class Absence implements ProtoMessage {
  const Absence({
    this.seat = 0,
    this.deadline,
  });

  factory Absence.fromJson(Object? source) {
    final json = readObject(source);
    return Absence(
      seat: readOptional(json['seat'], readInteger) ?? 0,
      deadline: readOptional(json['deadline'], readTime),
    );
  }

  final int seat;

  /// When absence_limit runs out, at the earliest. Unset without one, in a pause, at an empty table,
  /// and once a stand-in plays.
  final DateTime? deadline;

  @override
  Map<String, Object?> toJson() => {
    if (seat != 0) 'seat': seat,
    if (deadline case final value?) 'deadline': writeTime(value),
  };
}

/// Who caused an event.
enum Actor {
  unspecified('ACTOR_UNSPECIFIED'),
  /// A player, or a backend acting for one.
  player('ACTOR_PLAYER'),
  bot('ACTOR_BOT'),
  /// The service, for a player whose time ran out.
  clock('ACTOR_CLOCK'),
  /// CreateGame, a balanced opening, AbortGame, or the service's own upkeep.
  service('ACTOR_SERVICE'),
  /// A call of ArbiterService.
  arbiter('ACTOR_ARBITER');

  const Actor(this._name);

  /// A value that a newer server has added reads as [unspecified].
  factory Actor.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);

  final String _name;

  String toJson() => _name;
}

/// An arbiter has struck an ended game's result. Its log and outcome stay as they were.
final class Annulment implements ProtoMessage {
  const Annulment({
    this.time,
    this.note = '',
  });

  factory Annulment.fromJson(Object? source) {
    final json = readObject(source);
    return Annulment(
      time: readOptional(json['time'], readTime),
      note: readOptional(json['note'], readString) ?? '',
    );
  }

  final DateTime? time;

  final String note;

  @override
  Map<String, Object?> toJson() => {
    if (time case final value?) 'time': writeTime(value),
    if (note != '') 'note': note,
  };
}

final class Answer implements ProtoMessage {
  const Answer({
    this.requestId = '',
    this.version = 0,
    this.replayed = false,
    this.failure,
  });

  factory Answer.fromJson(Object? source) {
    final json = readObject(source);
    return Answer(
      requestId: readOptional(json['requestId'], readString) ?? '',
      version: readOptional(json['version'], readInteger) ?? 0,
      replayed: readOptional(json['replayed'], readBoolean) ?? false,
      failure: readOptional(json['failure'], Failure.fromJson),
    );
  }

  final String requestId;

  /// The game's version after the request. Zero after a failure or a signal.
  final int version;

  final bool replayed;

  /// A failure leaves the stream open.
  final Failure? failure;

  @override
  Map<String, Object?> toJson() => {
    if (requestId != '') 'requestId': requestId,
    if (version != 0) 'version': version,
    if (replayed != false) 'replayed': replayed,
    if (failure case final value?) 'failure': value.toJson(),
  };
}

final class AnswerDrawRequest implements ProtoMessage {
  const AnswerDrawRequest({
    this.gameId = '',
    this.playerId = '',
    this.requestId = '',
    this.accept = false,
  });

  factory AnswerDrawRequest.fromJson(Object? source) {
    final json = readObject(source);
    return AnswerDrawRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
      playerId: readOptional(json['playerId'], readString) ?? '',
      requestId: readOptional(json['requestId'], readString) ?? '',
      accept: readOptional(json['accept'], readBoolean) ?? false,
    );
  }

  final String gameId;

  final String playerId;

  final String requestId;

  final bool accept;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (playerId != '') 'playerId': playerId,
    if (requestId != '') 'requestId': requestId,
    if (accept != false) 'accept': accept,
  };
}

final class AnswerDrawResponse implements ProtoMessage {
  const AnswerDrawResponse({
    this.state,
    this.events = const [],
    this.replayed = false,
  });

  factory AnswerDrawResponse.fromJson(Object? source) {
    final json = readObject(source);
    return AnswerDrawResponse(
      state: readOptional(json['state'], GameState.fromJson),
      events: readList(json['events'], GameEvent.fromJson),
      replayed: readOptional(json['replayed'], readBoolean) ?? false,
    );
  }

  final GameState? state;

  final List<GameEvent> events;

  final bool replayed;

  @override
  Map<String, Object?> toJson() => {
    if (state case final value?) 'state': value.toJson(),
    if (events.isNotEmpty) 'events': [for (final item in events) item.toJson()],
    if (replayed != false) 'replayed': replayed,
  };
}

enum BotLevel {
  unspecified('BOT_LEVEL_UNSPECIFIED'),
  easy('BOT_LEVEL_EASY'),
  medium('BOT_LEVEL_MEDIUM'),
  hard('BOT_LEVEL_HARD'),
  /// The strongest that the service has. It thinks for up to a second.
  expert('BOT_LEVEL_EXPERT');

  const BotLevel(this._name);

  /// A value that a newer server has added reads as [unspecified].
  factory BotLevel.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);

  final String _name;

  String toJson() => _name;
}

/// For the event's seat.
final class ClockAdjusted implements ProtoMessage {
  const ClockAdjusted({
    this.change,
  });

  factory ClockAdjusted.fromJson(Object? source) {
    final json = readObject(source);
    return ClockAdjusted(
      change: readOptional(json['change'], readDuration),
    );
  }

  final Duration? change;

  @override
  Map<String, Object?> toJson() => {
    if (change case final value?) 'change': writeDuration(value),
  };
}

/// The service was out during the turn, or its clock was set back, so the player has their time again.
/// It is no timeout.
final class ClockRestarted implements ProtoMessage {
  const ClockRestarted();

  factory ClockRestarted.fromJson(Object? _) => const ClockRestarted();

  @override
  Map<String, Object?> toJson() => {
  };
}

final class DrawDeclined implements ProtoMessage {
  const DrawDeclined();

  factory DrawDeclined.fromJson(Object? _) => const DrawDeclined();

  @override
  Map<String, Object?> toJson() => {
  };
}

final class DrawOffered implements ProtoMessage {
  const DrawOffered();

  factory DrawOffered.fromJson(Object? _) => const DrawOffered();

  @override
  Map<String, Object?> toJson() => {
  };
}

enum EndReason {
  unspecified('END_REASON_UNSPECIFIED'),
  playedOut('END_REASON_PLAYED_OUT'),
  resigned('END_REASON_RESIGNED'),
  forfeited('END_REASON_FORFEITED'),
  drawAgreed('END_REASON_DRAW_AGREED'),
  quietTurnLimit('END_REASON_QUIET_TURN_LIMIT'),
  /// Void, through AbortGame.
  cancelled('END_REASON_CANCELLED'),
  /// Void. A player never came, or the clock or stand-ins played a rated game out with no player's throw or move.
  noShow('END_REASON_NO_SHOW'),
  /// A game without a clock lay idle past the service's limit. The seat whose turn it was loses,
  /// unless it had never thrown or moved: then the game is void.
  abandoned('END_REASON_ABANDONED'),
  /// By PresenceRules.absence_limit.
  left('END_REASON_LEFT'),
  /// Through Adjudicate.
  adjudicated('END_REASON_ADJUDICATED');

  const EndReason(this._name);

  /// A value that a newer server has added reads as [unspecified].
  factory EndReason.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);

  final String _name;

  String toJson() => _name;
}

final class Er implements ProtoMessage {
  const Er({
    this.hole = 0,
    this.side = Side.unspecified,
    this.horned = false,
    this.returned = false,
  });

  factory Er.fromJson(Object? source) {
    final json = readObject(source);
    return Er(
      hole: readOptional(json['hole'], readInteger) ?? 0,
      side: readOptional(json['side'], Side.fromJson) ?? Side.unspecified,
      horned: readOptional(json['horned'], readBoolean) ?? false,
      returned: readOptional(json['returned'], readBoolean) ?? false,
    );
  }

  /// 1 to 40.
  final int hole;

  final Side side;

  final bool horned;

  /// It has left the enemy home, and stays in the middle for good.
  final bool returned;

  @override
  Map<String, Object?> toJson() => {
    if (hole != 0) 'hole': hole,
    if (side != Side.unspecified) 'side': side.toJson(),
    if (horned != false) 'horned': horned,
    if (returned != false) 'returned': returned,
  };
}

final class ErMoved implements ProtoMessage {
  const ErMoved({
    this.fromHole = 0,
    this.toHole = 0,
    this.path = const [],
    this.captured = false,
    this.jumped = false,
  });

  factory ErMoved.fromJson(Object? source) {
    final json = readObject(source);
    return ErMoved(
      fromHole: readOptional(json['fromHole'], readInteger) ?? 0,
      toHole: readOptional(json['toHole'], readInteger) ?? 0,
      path: readList(json['path'], readInteger),
      captured: readOptional(json['captured'], readBoolean) ?? false,
      jumped: readOptional(json['jumped'], readBoolean) ?? false,
    );
  }

  final int fromHole;

  final int toHole;

  /// The holes stepped through, ending with to_hole. Its length is the right spent.
  final List<int> path;

  final bool captured;

  /// It jumped ers of its own side, as the rear of a katar.
  final bool jumped;

  @override
  Map<String, Object?> toJson() => {
    if (fromHole != 0) 'fromHole': fromHole,
    if (toHole != 0) 'toHole': toHole,
    if (path.isNotEmpty) 'path': [for (final item in path) item],
    if (captured != false) 'captured': captured,
    if (jumped != false) 'jumped': jumped,
  };
}

/// Why a call failed. The google.rpc.ErrorInfo of a failure has the domain "meydan", and one of
/// these names, less its ERROR_REASON_ prefix, as its reason. Each comment gives the status code.
/// Only UNAVAILABLE, DEADLINE_EXCEEDED and CANCELLED leave it unknown whether the call took effect.
enum ErrorReason {
  unspecified('ERROR_REASON_UNSPECIFIED'),
  /// INVALID_ARGUMENT. A google.rpc.BadRequest names the field.
  invalidField('ERROR_REASON_INVALID_FIELD'),
  /// INVALID_ARGUMENT. The request_id was used for a different request.
  requestIdReused('ERROR_REASON_REQUEST_ID_REUSED'),
  /// INVALID_ARGUMENT. The call or move belongs to the other game, such as a throw in Mangala.
  wrongGameKind('ERROR_REASON_WRONG_GAME_KIND'),
  /// NOT_FOUND.
  gameNotFound('ERROR_REASON_GAME_NOT_FOUND'),
  /// ALREADY_EXISTS. The game_id belongs to a game created with other contents.
  gameExists('ERROR_REASON_GAME_EXISTS'),
  /// ABORTED. Metadata "version" holds the current one. Read the state and decide again.
  versionMismatch('ERROR_REASON_VERSION_MISMATCH'),
  /// OUT_OF_RANGE. The game has no event of that after_version and after_tag, or no longer has one
  /// that this stream sent. Drop what you hold of it, and start again from the current state.
  historyChanged('ERROR_REASON_HISTORY_CHANGED'),
  /// FAILED_PRECONDITION.
  gameOver('ERROR_REASON_GAME_OVER'),
  /// FAILED_PRECONDITION.
  notYourTurn('ERROR_REASON_NOT_YOUR_TURN'),
  /// FAILED_PRECONDITION. The sticks have not been thrown this turn.
  mustThrow('ERROR_REASON_MUST_THROW'),
  /// FAILED_PRECONDITION. The sticks have been thrown this turn.
  mustMove('ERROR_REASON_MUST_MOVE'),
  /// FAILED_PRECONDITION. The message explains, and metadata "rule" names the rule broken.
  illegalMove('ERROR_REASON_ILLEGAL_MOVE'),
  /// FAILED_PRECONDITION. No offer stands to be answered, or this side has just made one.
  drawNotPossible('ERROR_REASON_DRAW_NOT_POSSIBLE'),
  /// UNAUTHENTICATED. The token is missing or not valid.
  badToken('ERROR_REASON_BAD_TOKEN'),
  /// PERMISSION_DENIED. The player holds no seat in this game, and may not act in it or read it.
  notSeated('ERROR_REASON_NOT_SEATED'),
  /// PERMISSION_DENIED. The token's roles don't allow the call, or it names a player other than the token's.
  forbidden('ERROR_REASON_FORBIDDEN'),
  /// RESOURCE_EXHAUSTED. A google.rpc.RetryInfo says when to try again.
  limitReached('ERROR_REASON_LIMIT_REACHED'),
  /// UNAVAILABLE. Redis is away or full, or the game is contended or needs a newer replica. Retry.
  storeUnavailable('ERROR_REASON_STORE_UNAVAILABLE'),
  /// UNAVAILABLE. This replica is stopping, or is closing this connection for its age. Retry.
  shuttingDown('ERROR_REASON_SHUTTING_DOWN'),
  /// DATA_LOSS. The stored game cannot be read. Other games are unaffected.
  gameUnreadable('ERROR_REASON_GAME_UNREADABLE'),
  /// NOT_FOUND.
  subscriptionNotFound('ERROR_REASON_SUBSCRIPTION_NOT_FOUND'),
  /// UNAUTHENTICATED. Get a new token and call again. An open stream ends with this too.
  tokenExpired('ERROR_REASON_TOKEN_EXPIRED'),
  /// FAILED_PRECONDITION. No throw or move is taken until the game resumes.
  gamePaused('ERROR_REASON_GAME_PAUSED'),
  /// FAILED_PRECONDITION. A game that the call needs to have ended is still running.
  gameRunning('ERROR_REASON_GAME_RUNNING'),
  /// UNAVAILABLE. The archive is away. Running games are unaffected. Retry.
  archiveUnavailable('ERROR_REASON_ARCHIVE_UNAVAILABLE'),
  /// UNAVAILABLE. The service is in maintenance, and the call changed nothing. A google.rpc.RetryInfo says when to try again.
  maintenance('ERROR_REASON_MAINTENANCE');

  const ErrorReason(this._name);

  /// A value that a newer server has added reads as [unspecified].
  factory ErrorReason.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);

  final String _name;

  String toJson() => _name;
}

/// What a failed call's status and details would say, for a request on a stream.
final class Failure implements ProtoMessage {
  const Failure({
    this.code = 0,
    this.reason = ErrorReason.unspecified,
    this.message = '',
    this.metadata = const {},
    this.retryDelay,
  });

  factory Failure.fromJson(Object? source) {
    final json = readObject(source);
    return Failure(
      code: readOptional(json['code'], readInteger) ?? 0,
      reason: readOptional(json['reason'], ErrorReason.fromJson) ?? ErrorReason.unspecified,
      message: readOptional(json['message'], readString) ?? '',
      metadata: readMap(json['metadata'], readString),
      retryDelay: readOptional(json['retryDelay'], readDuration),
    );
  }

  /// A gRPC status code.
  final int code;

  final ErrorReason reason;

  final String message;

  /// The ErrorInfo's, and "field" for INVALID_FIELD.
  final Map<String, String> metadata;

  final Duration? retryDelay;

  @override
  Map<String, Object?> toJson() => {
    if (code != 0) 'code': code,
    if (reason != ErrorReason.unspecified) 'reason': reason.toJson(),
    if (message != '') 'message': message,
    if (metadata.isNotEmpty) 'metadata': metadata.map((key, item) => MapEntry(key, item)),
    if (retryDelay case final value?) 'retryDelay': writeDuration(value),
  };
}

/// A player's token with neither field means that player.
final class FollowGamesRequest implements ProtoMessage {
  const FollowGamesRequest({
    this.playerId,
    this.group,
  });

  factory FollowGamesRequest.fromJson(Object? source) {
    final json = readObject(source);
    return FollowGamesRequest(
      playerId: readOptional(json['playerId'], readString),
      group: readOptional(json['group'], readString),
    );
  }

  final String? playerId;

  /// A player sees the group's games that they may read.
  final String? group;

  FollowGamesRequestSubjectCase get subjectCase {
    if (playerId != null) return FollowGamesRequestSubjectCase.playerId;
    if (group != null) return FollowGamesRequestSubjectCase.group;
    return FollowGamesRequestSubjectCase.none;
  }

  @override
  Map<String, Object?> toJson() => {
    if (playerId case final value?) 'playerId': value,
    if (group case final value?) 'group': value,
  };
}

enum FollowGamesRequestSubjectCase { none, playerId, group }

/// The first message comes at once. A later one without games is a heartbeat.
final class FollowGamesResponse implements ProtoMessage {
  const FollowGamesResponse({
    this.games = const [],
    this.caughtUp = false,
    this.serverTime,
  });

  factory FollowGamesResponse.fromJson(Object? source) {
    final json = readObject(source);
    return FollowGamesResponse(
      games: readList(json['games'], ListedGame.fromJson),
      caughtUp: readOptional(json['caughtUp'], readBoolean) ?? false,
      serverTime: readOptional(json['serverTime'], readTime),
    );
  }

  /// At most 100, each as it now stands. A slow reader skips states, and always gets the latest. The last
  /// one sent for a game has its outcome, or shows that the player no longer sits in it.
  final List<ListedGame> games;

  /// Every game that was running when the stream opened has been sent. It stays set from then on.
  final bool caughtUp;

  final DateTime? serverTime;

  @override
  Map<String, Object?> toJson() => {
    if (games.isNotEmpty) 'games': [for (final item in games) item.toJson()],
    if (caughtUp != false) 'caughtUp': caughtUp,
    if (serverTime case final value?) 'serverTime': writeTime(value),
  };
}

/// What a game was created with. Only ErasePlayer ever changes it.
final class Game implements ProtoMessage {
  const Game({
    this.gameId = '',
    this.seats = const [],
    this.mangala,
    this.kos,
    this.clock,
    this.rated = false,
    this.allowSpectators = false,
    this.labels = const {},
    this.createTime,
    this.seedHash = const [],
    this.uid = '',
    this.group = '',
    this.presence,
    this.notifications,
    this.seedWasChosen = false,
    this.allowAbort = false,
  });

  factory Game.fromJson(Object? source) {
    final json = readObject(source);
    return Game(
      gameId: readOptional(json['gameId'], readString) ?? '',
      seats: readList(json['seats'], Seat.fromJson),
      mangala: readOptional(json['mangala'], MangalaSetup.fromJson),
      kos: readOptional(json['kos'], KosSetup.fromJson),
      clock: readOptional(json['clock'], TimeControl.fromJson),
      rated: readOptional(json['rated'], readBoolean) ?? false,
      allowSpectators: readOptional(json['allowSpectators'], readBoolean) ?? false,
      labels: readMap(json['labels'], readString),
      createTime: readOptional(json['createTime'], readTime),
      seedHash: readOptional(json['seedHash'], readBytes) ?? const [],
      uid: readOptional(json['uid'], readString) ?? '',
      group: readOptional(json['group'], readString) ?? '',
      presence: readOptional(json['presence'], PresenceRules.fromJson),
      notifications: readOptional(json['notifications'], NotificationRules.fromJson),
      seedWasChosen: readOptional(json['seedWasChosen'], readBoolean) ?? false,
      allowAbort: readOptional(json['allowAbort'], readBoolean) ?? false,
    );
  }

  final String gameId;

  /// Seat 1 first. Turns go round in this order.
  final List<Seat> seats;

  final MangalaSetup? mangala;

  final KosSetup? kos;

  final TimeControl? clock;

  final bool rated;

  final bool allowSpectators;

  final Map<String, String> labels;

  final DateTime? createTime;

  /// Kös only: SHA-256 of the seed behind its throws. The outcome reveals the seed.
  final List<int> seedHash;

  /// Unique for ever, unlike game_id, which is free again once its game has expired.
  final String uid;

  final String group;

  final PresenceRules? presence;

  final NotificationRules? notifications;

  /// The game's creator supplied the seed, and so could foresee the throws.
  final bool seedWasChosen;

  final bool allowAbort;

  GameSetupCase get setupCase {
    if (mangala != null) return GameSetupCase.mangala;
    if (kos != null) return GameSetupCase.kos;
    return GameSetupCase.none;
  }

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (seats.isNotEmpty) 'seats': [for (final item in seats) item.toJson()],
    if (mangala case final value?) 'mangala': value.toJson(),
    if (kos case final value?) 'kos': value.toJson(),
    if (clock case final value?) 'clock': value.toJson(),
    if (rated != false) 'rated': rated,
    if (allowSpectators != false) 'allowSpectators': allowSpectators,
    if (labels.isNotEmpty) 'labels': labels.map((key, item) => MapEntry(key, item)),
    if (createTime case final value?) 'createTime': writeTime(value),
    if (seedHash.isNotEmpty) 'seedHash': writeBytes(seedHash),
    if (uid != '') 'uid': uid,
    if (group != '') 'group': group,
    if (presence case final value?) 'presence': value.toJson(),
    if (notifications case final value?) 'notifications': value.toJson(),
    if (seedWasChosen != false) 'seedWasChosen': seedWasChosen,
    if (allowAbort != false) 'allowAbort': allowAbort,
  };
}

enum GameSetupCase { none, mangala, kos }

/// Holds the opening position.
final class GameCreated implements ProtoMessage {
  const GameCreated({
    this.mangala,
    this.kos,
  });

  factory GameCreated.fromJson(Object? source) {
    final json = readObject(source);
    return GameCreated(
      mangala: readOptional(json['mangala'], MangalaPosition.fromJson),
      kos: readOptional(json['kos'], KosPosition.fromJson),
    );
  }

  final MangalaPosition? mangala;

  final KosPosition? kos;

  GameCreatedPositionCase get positionCase {
    if (mangala != null) return GameCreatedPositionCase.mangala;
    if (kos != null) return GameCreatedPositionCase.kos;
    return GameCreatedPositionCase.none;
  }

  @override
  Map<String, Object?> toJson() => {
    if (mangala case final value?) 'mangala': value.toJson(),
    if (kos case final value?) 'kos': value.toJson(),
  };
}

enum GameCreatedPositionCase { none, mangala, kos }

/// One entry of a game's log. Clients skip kinds that they don't know.
final class GameEvent implements ProtoMessage {
  const GameEvent({
    this.version = 0,
    this.time,
    this.seat = 0,
    this.actor = Actor.unspecified,
    this.tag = 0,
    this.lag,
    this.gameCreated,
    this.sticksThrown,
    this.erMoved,
    this.rightsWaived,
    this.pitSown,
    this.setEnded,
    this.drawOffered,
    this.drawDeclined,
    this.clockRestarted,
    this.gameEnded,
    this.gamePaused,
    this.gameResumed,
    this.clockAdjusted,
    this.seatChanged,
  });

  factory GameEvent.fromJson(Object? source) {
    final json = readObject(source);
    return GameEvent(
      version: readOptional(json['version'], readInteger) ?? 0,
      time: readOptional(json['time'], readTime),
      seat: readOptional(json['seat'], readInteger) ?? 0,
      actor: readOptional(json['actor'], Actor.fromJson) ?? Actor.unspecified,
      tag: readOptional(json['tag'], readInteger) ?? 0,
      lag: readOptional(json['lag'], readDuration),
      gameCreated: readOptional(json['gameCreated'], GameCreated.fromJson),
      sticksThrown: readOptional(json['sticksThrown'], SticksThrown.fromJson),
      erMoved: readOptional(json['erMoved'], ErMoved.fromJson),
      rightsWaived: readOptional(json['rightsWaived'], RightsWaived.fromJson),
      pitSown: readOptional(json['pitSown'], PitSown.fromJson),
      setEnded: readOptional(json['setEnded'], MangalaSet.fromJson),
      drawOffered: readOptional(json['drawOffered'], DrawOffered.fromJson),
      drawDeclined: readOptional(json['drawDeclined'], DrawDeclined.fromJson),
      clockRestarted: readOptional(json['clockRestarted'], ClockRestarted.fromJson),
      gameEnded: readOptional(json['gameEnded'], Outcome.fromJson),
      gamePaused: readOptional(json['gamePaused'], GamePaused.fromJson),
      gameResumed: readOptional(json['gameResumed'], GameResumed.fromJson),
      clockAdjusted: readOptional(json['clockAdjusted'], ClockAdjusted.fromJson),
      seatChanged: readOptional(json['seatChanged'], SeatChanged.fromJson),
    );
  }

  /// 1 for game_created, then rising by one with no gaps.
  final int version;

  final DateTime? time;

  /// The seat whose action or timeout led to it, directly or not. Otherwise zero.
  final int seat;

  final Actor actor;

  /// Random and never zero; the events of one call share it. If Redis loses its latest writes,
  /// a version can be used again, and the tag tells the two histories apart.
  final int tag;

  /// On the first event of a player's throw or move: the time that was given back for the network.
  /// Unset if it came without a think_time, or the game has no lag_allowance.
  final Duration? lag;

  final GameCreated? gameCreated;

  final SticksThrown? sticksThrown;

  final ErMoved? erMoved;

  final RightsWaived? rightsWaived;

  final PitSown? pitSown;

  final MangalaSet? setEnded;

  final DrawOffered? drawOffered;

  final DrawDeclined? drawDeclined;

  final ClockRestarted? clockRestarted;

  /// Always the last event.
  final Outcome? gameEnded;

  final GamePaused? gamePaused;

  final GameResumed? gameResumed;

  final ClockAdjusted? clockAdjusted;

  final SeatChanged? seatChanged;

  GameEventKindCase get kindCase {
    if (gameCreated != null) return GameEventKindCase.gameCreated;
    if (sticksThrown != null) return GameEventKindCase.sticksThrown;
    if (erMoved != null) return GameEventKindCase.erMoved;
    if (rightsWaived != null) return GameEventKindCase.rightsWaived;
    if (pitSown != null) return GameEventKindCase.pitSown;
    if (setEnded != null) return GameEventKindCase.setEnded;
    if (drawOffered != null) return GameEventKindCase.drawOffered;
    if (drawDeclined != null) return GameEventKindCase.drawDeclined;
    if (clockRestarted != null) return GameEventKindCase.clockRestarted;
    if (gameEnded != null) return GameEventKindCase.gameEnded;
    if (gamePaused != null) return GameEventKindCase.gamePaused;
    if (gameResumed != null) return GameEventKindCase.gameResumed;
    if (clockAdjusted != null) return GameEventKindCase.clockAdjusted;
    if (seatChanged != null) return GameEventKindCase.seatChanged;
    return GameEventKindCase.none;
  }

  @override
  Map<String, Object?> toJson() => {
    if (version != 0) 'version': version,
    if (time case final value?) 'time': writeTime(value),
    if (seat != 0) 'seat': seat,
    if (actor != Actor.unspecified) 'actor': actor.toJson(),
    if (tag != 0) 'tag': tag,
    if (lag case final value?) 'lag': writeDuration(value),
    if (gameCreated case final value?) 'gameCreated': value.toJson(),
    if (sticksThrown case final value?) 'sticksThrown': value.toJson(),
    if (erMoved case final value?) 'erMoved': value.toJson(),
    if (rightsWaived case final value?) 'rightsWaived': value.toJson(),
    if (pitSown case final value?) 'pitSown': value.toJson(),
    if (setEnded case final value?) 'setEnded': value.toJson(),
    if (drawOffered case final value?) 'drawOffered': value.toJson(),
    if (drawDeclined case final value?) 'drawDeclined': value.toJson(),
    if (clockRestarted case final value?) 'clockRestarted': value.toJson(),
    if (gameEnded case final value?) 'gameEnded': value.toJson(),
    if (gamePaused case final value?) 'gamePaused': value.toJson(),
    if (gameResumed case final value?) 'gameResumed': value.toJson(),
    if (clockAdjusted case final value?) 'clockAdjusted': value.toJson(),
    if (seatChanged case final value?) 'seatChanged': value.toJson(),
  };
}

enum GameEventKindCase { none, gameCreated, sticksThrown, erMoved, rightsWaived, pitSown, setEnded, drawOffered, drawDeclined, clockRestarted, gameEnded, gamePaused, gameResumed, clockAdjusted, seatChanged }

final class GamePaused implements ProtoMessage {
  const GamePaused({
    this.until,
  });

  factory GamePaused.fromJson(Object? source) {
    final json = readObject(source);
    return GamePaused(
      until: readOptional(json['until'], readTime),
    );
  }

  final DateTime? until;

  @override
  Map<String, Object?> toJson() => {
    if (until case final value?) 'until': writeTime(value),
  };
}

final class GameResumed implements ProtoMessage {
  const GameResumed();

  factory GameResumed.fromJson(Object? _) => const GameResumed();

  @override
  Map<String, Object?> toJson() => {
  };
}

/// A game at one version.
final class GameState implements ProtoMessage {
  const GameState({
    this.version = 0,
    this.mangala,
    this.kos,
    this.turn,
    this.outcome,
    this.drawOffer = Side.unspecified,
    this.tag = 0,
    this.seats = const [],
    this.pausedUntil,
  });

  factory GameState.fromJson(Object? source) {
    final json = readObject(source);
    return GameState(
      version: readOptional(json['version'], readInteger) ?? 0,
      mangala: readOptional(json['mangala'], MangalaState.fromJson),
      kos: readOptional(json['kos'], KosState.fromJson),
      turn: readOptional(json['turn'], Turn.fromJson),
      outcome: readOptional(json['outcome'], Outcome.fromJson),
      drawOffer: readOptional(json['drawOffer'], Side.fromJson) ?? Side.unspecified,
      tag: readOptional(json['tag'], readInteger) ?? 0,
      seats: readList(json['seats'], SeatState.fromJson),
      pausedUntil: readOptional(json['pausedUntil'], readTime),
    );
  }

  /// The version of the latest event.
  final int version;

  final MangalaState? mangala;

  final KosState? kos;

  final Turn? turn;

  final Outcome? outcome;

  /// The side whose draw offer stands, if any.
  final Side drawOffer;

  /// The tag of the latest event.
  final int tag;

  /// Seat 1 first. Game.seats says who began, and this says who is there now.
  final List<SeatState> seats;

  /// Set while the game is paused: when it resumes by itself. The turn then has no deadline, throw or moves.
  final DateTime? pausedUntil;

  GameStateBoardCase get boardCase {
    if (mangala != null) return GameStateBoardCase.mangala;
    if (kos != null) return GameStateBoardCase.kos;
    return GameStateBoardCase.none;
  }

  GameStateStatusCase get statusCase {
    if (turn != null) return GameStateStatusCase.turn;
    if (outcome != null) return GameStateStatusCase.outcome;
    return GameStateStatusCase.none;
  }

  @override
  Map<String, Object?> toJson() => {
    if (version != 0) 'version': version,
    if (mangala case final value?) 'mangala': value.toJson(),
    if (kos case final value?) 'kos': value.toJson(),
    if (turn case final value?) 'turn': value.toJson(),
    if (outcome case final value?) 'outcome': value.toJson(),
    if (drawOffer != Side.unspecified) 'drawOffer': drawOffer.toJson(),
    if (tag != 0) 'tag': tag,
    if (seats.isNotEmpty) 'seats': [for (final item in seats) item.toJson()],
    if (pausedUntil case final value?) 'pausedUntil': writeTime(value),
  };
}

enum GameStateBoardCase { none, mangala, kos }

enum GameStateStatusCase { none, turn, outcome }

final class GetStateRequest implements ProtoMessage {
  const GetStateRequest({
    this.gameId = '',
  });

  factory GetStateRequest.fromJson(Object? source) {
    final json = readObject(source);
    return GetStateRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
    );
  }

  final String gameId;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
  };
}

final class GetStateResponse implements ProtoMessage {
  const GetStateResponse({
    this.game,
    this.state,
    this.serverTime,
    this.presence,
    this.annulment,
  });

  factory GetStateResponse.fromJson(Object? source) {
    final json = readObject(source);
    return GetStateResponse(
      game: readOptional(json['game'], Game.fromJson),
      state: readOptional(json['state'], GameState.fromJson),
      serverTime: readOptional(json['serverTime'], readTime),
      presence: readOptional(json['presence'], Presence.fromJson),
      annulment: readOptional(json['annulment'], Annulment.fromJson),
    );
  }

  final Game? game;

  final GameState? state;

  /// Count down to Turn.deadline from this, not from the device's clock.
  final DateTime? serverTime;

  final Presence? presence;

  final Annulment? annulment;

  @override
  Map<String, Object?> toJson() => {
    if (game case final value?) 'game': value.toJson(),
    if (state case final value?) 'state': value.toJson(),
    if (serverTime case final value?) 'serverTime': writeTime(value),
    if (presence case final value?) 'presence': value.toJson(),
    if (annulment case final value?) 'annulment': value.toJson(),
  };
}

/// Moves one er. The two holes determine which right is spent.
final class KosMove implements ProtoMessage {
  const KosMove({
    this.fromHole = 0,
    this.toHole = 0,
  });

  factory KosMove.fromJson(Object? source) {
    final json = readObject(source);
    return KosMove(
      fromHole: readOptional(json['fromHole'], readInteger) ?? 0,
      toHole: readOptional(json['toHole'], readInteger) ?? 0,
    );
  }

  final int fromHole;

  final int toHole;

  @override
  Map<String, Object?> toJson() => {
    if (fromHole != 0) 'fromHole': fromHole,
    if (toHole != 0) 'toHole': toHole,
  };
}

final class KosPosition implements ProtoMessage {
  const KosPosition({
    this.ers = const [],
    this.seat = 0,
    this.rights = const [],
    this.qualifiedSeats = const [],
    this.openedSides = const [],
    this.quietTurns = 0,
  });

  factory KosPosition.fromJson(Object? source) {
    final json = readObject(source);
    return KosPosition(
      ers: readList(json['ers'], Er.fromJson),
      seat: readOptional(json['seat'], readInteger) ?? 0,
      rights: readList(json['rights'], readInteger),
      qualifiedSeats: readList(json['qualifiedSeats'], readInteger),
      openedSides: readList(json['openedSides'], Side.fromJson),
      quietTurns: readOptional(json['quietTurns'], readInteger) ?? 0,
    );
  }

  /// The ers on the board. The service lists them in order of hole.
  final List<Er> ers;

  /// The seat whose turn it is, from 1. Zero once the game has ended.
  final int seat;

  /// The steps of this turn's unused throws, ascending. With none, the seat throws next.
  /// Empty once the game has ended.
  final List<int> rights;

  /// Seats that have thrown a Kös, ascending.
  final List<int> qualifiedSeats;

  /// Sides that have made their first move, ascending.
  final List<Side> openedSides;

  /// Turns that have ended since the last capture.
  final int quietTurns;

  @override
  Map<String, Object?> toJson() => {
    if (ers.isNotEmpty) 'ers': [for (final item in ers) item.toJson()],
    if (seat != 0) 'seat': seat,
    if (rights.isNotEmpty) 'rights': [for (final item in rights) item],
    if (qualifiedSeats.isNotEmpty) 'qualifiedSeats': [for (final item in qualifiedSeats) item],
    if (openedSides.isNotEmpty) 'openedSides': [for (final item in openedSides) item.toJson()],
    if (quietTurns != 0) 'quietTurns': quietTurns,
  };
}

/// Table rules.
final class KosRules implements ProtoMessage {
  const KosRules({
    this.mustMove = false,
    this.mustRaid = false,
    this.enemiesBlock = false,
    this.quietTurnLimit = 0,
    this.waiveLimit,
  });

  factory KosRules.fromJson(Object? source) {
    final json = readObject(source);
    return KosRules(
      mustMove: readOptional(json['mustMove'], readBoolean) ?? false,
      mustRaid: readOptional(json['mustRaid'], readBoolean) ?? false,
      enemiesBlock: readOptional(json['enemiesBlock'], readBoolean) ?? false,
      quietTurnLimit: readOptional(json['quietTurnLimit'], readInteger) ?? 0,
      waiveLimit: readOptional(json['waiveLimit'], readInteger),
    );
  }

  /// A right that can be used may not be waived.
  final bool mustMove;

  /// An er may not pass its gate until it has been through the enemy home.
  final bool mustRaid;

  /// Enemy ers bar the way, as a side's own do.
  final bool enemiesBlock;

  /// Turns without a capture that draw the game, at most 2000. Zero means 500.
  final int quietTurnLimit;

  /// From this many turns without a capture, must_move holds until the next one, so that a beaten side
  /// cannot waive its way to a draw. Zero means never. If it is unset in a rated game, CreateGame fills in
  /// a tenth of quiet_turn_limit, rounded up. Where a game has none, as older ones do, that too means never.
  final int? waiveLimit;

  @override
  Map<String, Object?> toJson() => {
    if (mustMove != false) 'mustMove': mustMove,
    if (mustRaid != false) 'mustRaid': mustRaid,
    if (enemiesBlock != false) 'enemiesBlock': enemiesBlock,
    if (quietTurnLimit != 0) 'quietTurnLimit': quietTurnLimit,
    if (waiveLimit case final value?) 'waiveLimit': value,
  };
}

/// How a game of Kös starts. The empty message is the standard game.
final class KosSetup implements ProtoMessage {
  const KosSetup({
    this.rules,
    this.start,
  });

  factory KosSetup.fromJson(Object? source) {
    final json = readObject(source);
    return KosSetup(
      rules: readOptional(json['rules'], KosRules.fromJson),
      start: readOptional(json['start'], KosPosition.fromJson),
    );
  }

  final KosRules? rules;

  /// Unset means both homes full. Only for an unrated game.
  final KosPosition? start;

  @override
  Map<String, Object?> toJson() => {
    if (rules case final value?) 'rules': value.toJson(),
    if (start case final value?) 'start': value.toJson(),
  };
}

final class KosState implements ProtoMessage {
  const KosState({
    this.rules,
    this.position,
  });

  factory KosState.fromJson(Object? source) {
    final json = readObject(source);
    return KosState(
      rules: readOptional(json['rules'], KosRules.fromJson),
      position: readOptional(json['position'], KosPosition.fromJson),
    );
  }

  /// The rules in force, with defaults filled in.
  final KosRules? rules;

  final KosPosition? position;

  @override
  Map<String, Object?> toJson() => {
    if (rules case final value?) 'rules': value.toJson(),
    if (position case final value?) 'position': value.toJson(),
  };
}

/// Who takes the stones still in play once a row is empty.
enum Leftover {
  unspecified('LEFTOVER_UNSPECIFIED'),
  /// The side in whose pits they lie.
  owner('LEFTOVER_OWNER'),
  /// The side whose row is empty, as in tournament play.
  emptySide('LEFTOVER_EMPTY_SIDE');

  const Leftover(this._name);

  /// A value that a newer server has added reads as [unspecified].
  factory Leftover.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);

  final String _name;

  String toJson() => _name;
}

final class LegalMove implements ProtoMessage {
  const LegalMove({
    this.move,
    this.steps = 0,
    this.captures = false,
  });

  factory LegalMove.fromJson(Object? source) {
    final json = readObject(source);
    return LegalMove(
      move: readOptional(json['move'], Move.fromJson),
      steps: readOptional(json['steps'], readInteger) ?? 0,
      captures: readOptional(json['captures'], readBoolean) ?? false,
    );
  }

  /// Pass it to MakeMove as it is.
  final Move? move;

  /// Kös only: the right that it spends.
  final int steps;

  /// In either game.
  final bool captures;

  @override
  Map<String, Object?> toJson() => {
    if (move case final value?) 'move': value.toJson(),
    if (steps != 0) 'steps': steps,
    if (captures != false) 'captures': captures,
  };
}

final class ListEventsRequest implements ProtoMessage {
  const ListEventsRequest({
    this.gameId = '',
    this.afterVersion = 0,
    this.pageSize = 0,
    this.withStates = false,
  });

  factory ListEventsRequest.fromJson(Object? source) {
    final json = readObject(source);
    return ListEventsRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
      afterVersion: readOptional(json['afterVersion'], readInteger) ?? 0,
      pageSize: readOptional(json['pageSize'], readInteger) ?? 0,
      withStates: readOptional(json['withStates'], readBoolean) ?? false,
    );
  }

  final String gameId;

  /// Zero for the first page, then the last version received.
  final int afterVersion;

  /// Zero, or more than 1000, means 1000.
  final int pageSize;

  /// Also return the states, so that a replay needs no rules. Only within a game's first 20,000 events.
  final bool withStates;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (afterVersion != 0) 'afterVersion': afterVersion,
    if (pageSize != 0) 'pageSize': pageSize,
    if (withStates != false) 'withStates': withStates,
  };
}

final class ListEventsResponse implements ProtoMessage {
  const ListEventsResponse({
    this.events = const [],
    this.version = 0,
    this.states = const [],
  });

  factory ListEventsResponse.fromJson(Object? source) {
    final json = readObject(source);
    return ListEventsResponse(
      events: readList(json['events'], GameEvent.fromJson),
      version: readOptional(json['version'], readInteger) ?? 0,
      states: readList(json['states'], GameState.fromJson),
    );
  }

  final List<GameEvent> events;

  /// The game's current version. More events follow if the last one here is below it.
  final int version;

  /// The state after each call whose last event is on this page, without deadline, banks or legal moves.
  final List<GameState> states;

  @override
  Map<String, Object?> toJson() => {
    if (events.isNotEmpty) 'events': [for (final item in events) item.toJson()],
    if (version != 0) 'version': version,
    if (states.isNotEmpty) 'states': [for (final item in states) item.toJson()],
  };
}

final class ListGamesRequest implements ProtoMessage {
  const ListGamesRequest({
    this.playerId = '',
    this.activeOnly = false,
    this.pageSize = 0,
    this.pageToken = '',
    this.group = '',
  });

  factory ListGamesRequest.fromJson(Object? source) {
    final json = readObject(source);
    return ListGamesRequest(
      playerId: readOptional(json['playerId'], readString) ?? '',
      activeOnly: readOptional(json['activeOnly'], readBoolean) ?? false,
      pageSize: readOptional(json['pageSize'], readInteger) ?? 0,
      pageToken: readOptional(json['pageToken'], readString) ?? '',
      group: readOptional(json['group'], readString) ?? '',
    );
  }

  final String playerId;

  /// Leave out games that have ended.
  final bool activeOnly;

  /// Zero means 20. More than 100 means 100.
  final int pageSize;

  final String pageToken;

  /// In place of player_id. A player sees the group's games that they may read.
  final String group;

  @override
  Map<String, Object?> toJson() => {
    if (playerId != '') 'playerId': playerId,
    if (activeOnly != false) 'activeOnly': activeOnly,
    if (pageSize != 0) 'pageSize': pageSize,
    if (pageToken != '') 'pageToken': pageToken,
    if (group != '') 'group': group,
  };
}

final class ListGamesResponse implements ProtoMessage {
  const ListGamesResponse({
    this.games = const [],
    this.nextPageToken = '',
  });

  factory ListGamesResponse.fromJson(Object? source) {
    final json = readObject(source);
    return ListGamesResponse(
      games: readList(json['games'], ListedGame.fromJson),
      nextPageToken: readOptional(json['nextPageToken'], readString) ?? '',
    );
  }

  final List<ListedGame> games;

  /// Empty on the last page. It tells nothing of games that the caller may not read.
  final String nextPageToken;

  @override
  Map<String, Object?> toJson() => {
    if (games.isNotEmpty) 'games': [for (final item in games) item.toJson()],
    if (nextPageToken != '') 'nextPageToken': nextPageToken,
  };
}

final class ListedGame implements ProtoMessage {
  const ListedGame({
    this.game,
    this.state,
    this.annulment,
  });

  factory ListedGame.fromJson(Object? source) {
    final json = readObject(source);
    return ListedGame(
      game: readOptional(json['game'], Game.fromJson),
      state: readOptional(json['state'], GameState.fromJson),
      annulment: readOptional(json['annulment'], Annulment.fromJson),
    );
  }

  final Game? game;

  final GameState? state;

  final Annulment? annulment;

  @override
  Map<String, Object?> toJson() => {
    if (game case final value?) 'game': value.toJson(),
    if (state case final value?) 'state': value.toJson(),
    if (annulment case final value?) 'annulment': value.toJson(),
  };
}

/// No game can be created or changed, and no clock runs.
final class Maintenance implements ProtoMessage {
  const Maintenance({
    this.until,
  });

  factory Maintenance.fromJson(Object? source) {
    final json = readObject(source);
    return Maintenance(
      until: readOptional(json['until'], readTime),
    );
  }

  /// When it ends by itself. Unset if it lasts until it is lifted.
  final DateTime? until;

  @override
  Map<String, Object?> toJson() => {
    if (until case final value?) 'until': writeTime(value),
  };
}

final class MakeMoveRequest implements ProtoMessage {
  const MakeMoveRequest({
    this.gameId = '',
    this.playerId = '',
    this.requestId = '',
    this.expectedVersion,
    this.move,
    this.expectedTag = 0,
    this.thinkTime,
  });

  factory MakeMoveRequest.fromJson(Object? source) {
    final json = readObject(source);
    return MakeMoveRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
      playerId: readOptional(json['playerId'], readString) ?? '',
      requestId: readOptional(json['requestId'], readString) ?? '',
      expectedVersion: readOptional(json['expectedVersion'], readInteger),
      move: readOptional(json['move'], Move.fromJson),
      expectedTag: readOptional(json['expectedTag'], readInteger) ?? 0,
      thinkTime: readOptional(json['thinkTime'], readDuration),
    );
  }

  final String gameId;

  final String playerId;

  final String requestId;

  final int? expectedVersion;

  /// From Turn.legal_moves.
  final Move? move;

  final int expectedTag;

  final Duration? thinkTime;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (playerId != '') 'playerId': playerId,
    if (requestId != '') 'requestId': requestId,
    if (expectedVersion case final value?) 'expectedVersion': value,
    if (move case final value?) 'move': value.toJson(),
    if (expectedTag != 0) 'expectedTag': expectedTag,
    if (thinkTime case final value?) 'thinkTime': writeDuration(value),
  };
}

final class MakeMoveResponse implements ProtoMessage {
  const MakeMoveResponse({
    this.state,
    this.events = const [],
    this.replayed = false,
  });

  factory MakeMoveResponse.fromJson(Object? source) {
    final json = readObject(source);
    return MakeMoveResponse(
      state: readOptional(json['state'], GameState.fromJson),
      events: readList(json['events'], GameEvent.fromJson),
      replayed: readOptional(json['replayed'], readBoolean) ?? false,
    );
  }

  final GameState? state;

  final List<GameEvent> events;

  final bool replayed;

  @override
  Map<String, Object?> toJson() => {
    if (state case final value?) 'state': value.toJson(),
    if (events.isNotEmpty) 'events': [for (final item in events) item.toJson()],
    if (replayed != false) 'replayed': replayed,
  };
}

final class MangalaMove implements ProtoMessage {
  const MangalaMove({
    this.pit = 0,
  });

  factory MangalaMove.fromJson(Object? source) {
    final json = readObject(source);
    return MangalaMove(
      pit: readOptional(json['pit'], readInteger) ?? 0,
    );
  }

  /// One of the mover's own pits, 1 to 6.
  final int pit;

  @override
  Map<String, Object?> toJson() => {
    if (pit != 0) 'pit': pit,
  };
}

final class MangalaPosition implements ProtoMessage {
  const MangalaPosition({
    this.first,
    this.second,
    this.toMove = Side.unspecified,
  });

  factory MangalaPosition.fromJson(Object? source) {
    final json = readObject(source);
    return MangalaPosition(
      first: readOptional(json['first'], MangalaRow.fromJson),
      second: readOptional(json['second'], MangalaRow.fromJson),
      toMove: readOptional(json['toMove'], Side.fromJson) ?? Side.unspecified,
    );
  }

  final MangalaRow? first;

  final MangalaRow? second;

  /// Unspecified once the game has ended.
  final Side toMove;

  @override
  Map<String, Object?> toJson() => {
    if (first case final value?) 'first': value.toJson(),
    if (second case final value?) 'second': value.toJson(),
    if (toMove != Side.unspecified) 'toMove': toMove.toJson(),
  };
}

final class MangalaRow implements ProtoMessage {
  const MangalaRow({
    this.pits = const [],
    this.store = 0,
  });

  factory MangalaRow.fromJson(Object? source) {
    final json = readObject(source);
    return MangalaRow(
      pits: readList(json['pits'], readInteger),
      store: readOptional(json['store'], readInteger) ?? 0,
    );
  }

  /// Six counts in sowing order: pit 1 first, then on to pit 6 beside the store.
  final List<int> pits;

  final int store;

  @override
  Map<String, Object?> toJson() => {
    if (pits.isNotEmpty) 'pits': [for (final item in pits) item],
    if (store != 0) 'store': store,
  };
}

final class MangalaRules implements ProtoMessage {
  const MangalaRules({
    this.leftover = Leftover.unspecified,
    this.marsThreshold,
    this.sets = 0,
    this.playAllSets = false,
  });

  factory MangalaRules.fromJson(Object? source) {
    final json = readObject(source);
    return MangalaRules(
      leftover: readOptional(json['leftover'], Leftover.fromJson) ?? Leftover.unspecified,
      marsThreshold: readOptional(json['marsThreshold'], readInteger),
      sets: readOptional(json['sets'], readInteger) ?? 0,
      playAllSets: readOptional(json['playAllSets'], readBoolean) ?? false,
    );
  }

  /// Unspecified means LEFTOVER_OWNER.
  final Leftover leftover;

  /// A set won by more than this many stones is a mars. Unset means 20; 48, the most, turns mars off.
  final int? marsThreshold;

  /// Sets in the match, at most 15. Zero means one.
  final int sets;

  /// Play every set, even once the match is decided.
  final bool playAllSets;

  @override
  Map<String, Object?> toJson() => {
    if (leftover != Leftover.unspecified) 'leftover': leftover.toJson(),
    if (marsThreshold case final value?) 'marsThreshold': value,
    if (sets != 0) 'sets': sets,
    if (playAllSets != false) 'playAllSets': playAllSets,
  };
}

/// A finished set.
final class MangalaSet implements ProtoMessage {
  const MangalaSet({
    this.firstStones = 0,
    this.secondStones = 0,
    this.winner = Side.unspecified,
    this.mars = false,
    this.lostOnTime = false,
  });

  factory MangalaSet.fromJson(Object? source) {
    final json = readObject(source);
    return MangalaSet(
      firstStones: readOptional(json['firstStones'], readInteger) ?? 0,
      secondStones: readOptional(json['secondStones'], readInteger) ?? 0,
      winner: readOptional(json['winner'], Side.fromJson) ?? Side.unspecified,
      mars: readOptional(json['mars'], readBoolean) ?? false,
      lostOnTime: readOptional(json['lostOnTime'], readBoolean) ?? false,
    );
  }

  /// The stores, leftover stones included.
  final int firstStones;

  final int secondStones;

  /// Unspecified for a draw.
  final Side winner;

  final bool mars;

  /// The loser's time ran out. The stores are as they stood, without leftovers.
  final bool lostOnTime;

  @override
  Map<String, Object?> toJson() => {
    if (firstStones != 0) 'firstStones': firstStones,
    if (secondStones != 0) 'secondStones': secondStones,
    if (winner != Side.unspecified) 'winner': winner.toJson(),
    if (mars != false) 'mars': mars,
    if (lostOnTime != false) 'lostOnTime': lostOnTime,
  };
}

/// How a game of Mangala starts. The empty message is one standard set.
final class MangalaSetup implements ProtoMessage {
  const MangalaSetup({
    this.rules,
    this.start,
    this.balancedOpenings = false,
  });

  factory MangalaSetup.fromJson(Object? source) {
    final json = readObject(source);
    return MangalaSetup(
      rules: readOptional(json['rules'], MangalaRules.fromJson),
      start: readOptional(json['start'], MangalaPosition.fromJson),
      balancedOpenings: readOptional(json['balancedOpenings'], readBoolean) ?? false,
    );
  }

  final MangalaRules? rules;

  /// Unset means four stones in every pit. Only for an unrated game of one set.
  final MangalaPosition? start;

  /// The service plays the first few moves of each set, by an opening drawn at random from those that are
  /// proven level. Sets 1 and 2 share one, with sides exchanged, as do 3 and 4. Not with `start`.
  final bool balancedOpenings;

  @override
  Map<String, Object?> toJson() => {
    if (rules case final value?) 'rules': value.toJson(),
    if (start case final value?) 'start': value.toJson(),
    if (balancedOpenings != false) 'balancedOpenings': balancedOpenings,
  };
}

final class MangalaState implements ProtoMessage {
  const MangalaState({
    this.rules,
    this.position,
    this.lastPlayed,
    this.lastEmptied,
    this.finishedSets = const [],
  });

  factory MangalaState.fromJson(Object? source) {
    final json = readObject(source);
    return MangalaState(
      rules: readOptional(json['rules'], MangalaRules.fromJson),
      position: readOptional(json['position'], MangalaPosition.fromJson),
      lastPlayed: readOptional(json['lastPlayed'], Pit.fromJson),
      lastEmptied: readOptional(json['lastEmptied'], Pit.fromJson),
      finishedSets: readList(json['finishedSets'], MangalaSet.fromJson),
    );
  }

  /// The rules in force, with defaults filled in.
  final MangalaRules? rules;

  final MangalaPosition? position;

  /// Unset at the start of a set.
  final Pit? lastPlayed;

  /// The opponent's pit that the latest move captured. Unset if it captured nothing.
  final Pit? lastEmptied;

  final List<MangalaSet> finishedSets;

  @override
  Map<String, Object?> toJson() => {
    if (rules case final value?) 'rules': value.toJson(),
    if (position case final value?) 'position': value.toJson(),
    if (lastPlayed case final value?) 'lastPlayed': value.toJson(),
    if (lastEmptied case final value?) 'lastEmptied': value.toJson(),
    if (finishedSets.isNotEmpty) 'finishedSets': [for (final item in finishedSets) item.toJson()],
  };
}

final class Move implements ProtoMessage {
  const Move({
    this.mangala,
    this.kos,
    this.waive,
  });

  factory Move.fromJson(Object? source) {
    final json = readObject(source);
    return Move(
      mangala: readOptional(json['mangala'], MangalaMove.fromJson),
      kos: readOptional(json['kos'], KosMove.fromJson),
      waive: readOptional(json['waive'], Waive.fromJson),
    );
  }

  final MangalaMove? mangala;

  final KosMove? kos;

  final Waive? waive;

  MoveKindCase get kindCase {
    if (mangala != null) return MoveKindCase.mangala;
    if (kos != null) return MoveKindCase.kos;
    if (waive != null) return MoveKindCase.waive;
    return MoveKindCase.none;
  }

  @override
  Map<String, Object?> toJson() => {
    if (mangala case final value?) 'mangala': value.toJson(),
    if (kos case final value?) 'kos': value.toJson(),
    if (waive case final value?) 'waive': value.toJson(),
  };
}

enum MoveKindCase { none, mangala, kos, waive }

/// Feeds NotificationService for this game.
final class NotificationRules implements ProtoMessage {
  const NotificationRules({
    this.delay,
    this.timeLow,
  });

  factory NotificationRules.fromJson(Object? source) {
    final json = readObject(source);
    return NotificationRules(
      delay: readOptional(json['delay'], readDuration),
      timeLow: readOptional(json['timeLow'], readDuration),
    );
  }

  /// How long news waits, so that a player who acts or returns meanwhile is not disturbed.
  /// At most a day. Unset means 2 seconds.
  final Duration? delay;

  /// Also warn, without the delay, when this much time is left: once a turn, and again if its deadline is
  /// moved. From 100 ms to 14 days, and it needs a clock. Unset means never.
  final Duration? timeLow;

  @override
  Map<String, Object?> toJson() => {
    if (delay case final value?) 'delay': writeDuration(value),
    if (timeLow case final value?) 'timeLow': writeDuration(value),
  };
}

final class OfferDrawRequest implements ProtoMessage {
  const OfferDrawRequest({
    this.gameId = '',
    this.playerId = '',
    this.requestId = '',
  });

  factory OfferDrawRequest.fromJson(Object? source) {
    final json = readObject(source);
    return OfferDrawRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
      playerId: readOptional(json['playerId'], readString) ?? '',
      requestId: readOptional(json['requestId'], readString) ?? '',
    );
  }

  final String gameId;

  final String playerId;

  final String requestId;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (playerId != '') 'playerId': playerId,
    if (requestId != '') 'requestId': requestId,
  };
}

final class OfferDrawResponse implements ProtoMessage {
  const OfferDrawResponse({
    this.state,
    this.events = const [],
    this.replayed = false,
  });

  factory OfferDrawResponse.fromJson(Object? source) {
    final json = readObject(source);
    return OfferDrawResponse(
      state: readOptional(json['state'], GameState.fromJson),
      events: readList(json['events'], GameEvent.fromJson),
      replayed: readOptional(json['replayed'], readBoolean) ?? false,
    );
  }

  final GameState? state;

  final List<GameEvent> events;

  final bool replayed;

  @override
  Map<String, Object?> toJson() => {
    if (state case final value?) 'state': value.toJson(),
    if (events.isNotEmpty) 'events': [for (final item in events) item.toJson()],
    if (replayed != false) 'replayed': replayed,
  };
}

final class Outcome implements ProtoMessage {
  const Outcome({
    this.verdict = Verdict.unspecified,
    this.reason = EndReason.unspecified,
    this.firstPoints = 0,
    this.secondPoints = 0,
    this.mars = false,
    this.seat = 0,
    this.endTime,
    this.seed = const [],
  });

  factory Outcome.fromJson(Object? source) {
    final json = readObject(source);
    return Outcome(
      verdict: readOptional(json['verdict'], Verdict.fromJson) ?? Verdict.unspecified,
      reason: readOptional(json['reason'], EndReason.fromJson) ?? EndReason.unspecified,
      firstPoints: readOptional(json['firstPoints'], readDouble) ?? 0,
      secondPoints: readOptional(json['secondPoints'], readDouble) ?? 0,
      mars: readOptional(json['mars'], readBoolean) ?? false,
      seat: readOptional(json['seat'], readInteger) ?? 0,
      endTime: readOptional(json['endTime'], readTime),
      seed: readOptional(json['seed'], readBytes) ?? const [],
    );
  }

  final Verdict verdict;

  final EndReason reason;

  /// A win is 1, a mars 2 and a draw a half, summed over sets. A void game scores nothing.
  final double firstPoints;

  final double secondPoints;

  /// The winner won at least one set by mars, or was awarded one.
  final bool mars;

  /// The seat that resigned, forfeited, walked away, aborted or did not show. Otherwise zero.
  final int seat;

  final DateTime? endTime;

  /// Kös only: the seed, with which anyone can check the throws.
  final List<int> seed;

  @override
  Map<String, Object?> toJson() => {
    if (verdict != Verdict.unspecified) 'verdict': verdict.toJson(),
    if (reason != EndReason.unspecified) 'reason': reason.toJson(),
    if (firstPoints != 0) 'firstPoints': firstPoints,
    if (secondPoints != 0) 'secondPoints': secondPoints,
    if (mars != false) 'mars': mars,
    if (seat != 0) 'seat': seat,
    if (endTime case final value?) 'endTime': writeTime(value),
    if (seed.isNotEmpty) 'seed': writeBytes(seed),
  };
}

final class Pit implements ProtoMessage {
  const Pit({
    this.side = Side.unspecified,
    this.number = 0,
  });

  factory Pit.fromJson(Object? source) {
    final json = readObject(source);
    return Pit(
      side: readOptional(json['side'], Side.fromJson) ?? Side.unspecified,
      number: readOptional(json['number'], readInteger) ?? 0,
    );
  }

  final Side side;

  /// 1 to 6. In PitSown.drops, 7 is the side's store.
  final int number;

  @override
  Map<String, Object?> toJson() => {
    if (side != Side.unspecified) 'side': side.toJson(),
    if (number != 0) 'number': number,
  };
}

/// A Mangala move, with what a client needs to animate it.
final class PitSown implements ProtoMessage {
  const PitSown({
    this.pit,
    this.drops = const [],
    this.effect = SowEffect.unspecified,
    this.captured = 0,
    this.capturedFrom = const [],
  });

  factory PitSown.fromJson(Object? source) {
    final json = readObject(source);
    return PitSown(
      pit: readOptional(json['pit'], Pit.fromJson),
      drops: readList(json['drops'], Pit.fromJson),
      effect: readOptional(json['effect'], SowEffect.fromJson) ?? SowEffect.unspecified,
      captured: readOptional(json['captured'], readInteger) ?? 0,
      capturedFrom: readList(json['capturedFrom'], Pit.fromJson),
    );
  }

  final Pit? pit;

  /// Where each stone that left the pit fell, in order.
  final List<Pit> drops;

  final SowEffect effect;

  /// Stones that a capture put into the mover's store.
  final int captured;

  /// The pits that the capture emptied, the opponent's first.
  final List<Pit> capturedFrom;

  @override
  Map<String, Object?> toJson() => {
    if (pit case final value?) 'pit': value.toJson(),
    if (drops.isNotEmpty) 'drops': [for (final item in drops) item.toJson()],
    if (effect != SowEffect.unspecified) 'effect': effect.toJson(),
    if (captured != 0) 'captured': captured,
    if (capturedFrom.isNotEmpty) 'capturedFrom': [for (final item in capturedFrom) item.toJson()],
  };
}

/// The first request is `watch`, and no later one is. The others may leave out game_id and player_id,
/// and may name no other. One with no field set is a heartbeat, and gets no answer.
/// Requests are taken in order, and each counts toward the player's limit of calls.
final class PlayGameRequest implements ProtoMessage {
  const PlayGameRequest({
    this.watch,
    this.throwSticks,
    this.makeMove,
    this.resign,
    this.offerDraw,
    this.answerDraw,
    this.abortGame,
    this.sendSignal,
  });

  factory PlayGameRequest.fromJson(Object? source) {
    final json = readObject(source);
    return PlayGameRequest(
      watch: readOptional(json['watch'], WatchGameRequest.fromJson),
      throwSticks: readOptional(json['throwSticks'], ThrowSticksRequest.fromJson),
      makeMove: readOptional(json['makeMove'], MakeMoveRequest.fromJson),
      resign: readOptional(json['resign'], ResignRequest.fromJson),
      offerDraw: readOptional(json['offerDraw'], OfferDrawRequest.fromJson),
      answerDraw: readOptional(json['answerDraw'], AnswerDrawRequest.fromJson),
      abortGame: readOptional(json['abortGame'], AbortGameRequest.fromJson),
      sendSignal: readOptional(json['sendSignal'], SendSignalRequest.fromJson),
    );
  }

  final WatchGameRequest? watch;

  final ThrowSticksRequest? throwSticks;

  final MakeMoveRequest? makeMove;

  final ResignRequest? resign;

  final OfferDrawRequest? offerDraw;

  final AnswerDrawRequest? answerDraw;

  final AbortGameRequest? abortGame;

  final SendSignalRequest? sendSignal;

  PlayGameRequestKindCase get kindCase {
    if (watch != null) return PlayGameRequestKindCase.watch;
    if (throwSticks != null) return PlayGameRequestKindCase.throwSticks;
    if (makeMove != null) return PlayGameRequestKindCase.makeMove;
    if (resign != null) return PlayGameRequestKindCase.resign;
    if (offerDraw != null) return PlayGameRequestKindCase.offerDraw;
    if (answerDraw != null) return PlayGameRequestKindCase.answerDraw;
    if (abortGame != null) return PlayGameRequestKindCase.abortGame;
    if (sendSignal != null) return PlayGameRequestKindCase.sendSignal;
    return PlayGameRequestKindCase.none;
  }

  @override
  Map<String, Object?> toJson() => {
    if (watch case final value?) 'watch': value.toJson(),
    if (throwSticks case final value?) 'throwSticks': value.toJson(),
    if (makeMove case final value?) 'makeMove': value.toJson(),
    if (resign case final value?) 'resign': value.toJson(),
    if (offerDraw case final value?) 'offerDraw': value.toJson(),
    if (answerDraw case final value?) 'answerDraw': value.toJson(),
    if (abortGame case final value?) 'abortGame': value.toJson(),
    if (sendSignal case final value?) 'sendSignal': value.toJson(),
  };
}

enum PlayGameRequestKindCase { none, watch, throwSticks, makeMove, resign, offerDraw, answerDraw, abortGame, sendSignal }

/// The stream goes on and ends as WatchGame's does, and answers each request that it took before it ends with OK.
/// After a failure, a request without an answer may have taken effect: send it again, on a new stream or as a call.
final class PlayGameResponse implements ProtoMessage {
  const PlayGameResponse({
    this.update,
    this.answers = const [],
  });

  factory PlayGameResponse.fromJson(Object? source) {
    final json = readObject(source);
    return PlayGameResponse(
      update: readOptional(json['update'], WatchGameResponse.fromJson),
      answers: readList(json['answers'], Answer.fromJson),
    );
  }

  /// Unset in a message that has only answers.
  final WatchGameResponse? update;

  /// One for each request after `watch`, in order. It comes with the request's events or after them.
  final List<Answer> answers;

  @override
  Map<String, Object?> toJson() => {
    if (update case final value?) 'update': value.toJson(),
    if (answers.isNotEmpty) 'answers': [for (final item in answers) item.toJson()],
  };
}

/// Only in a running game that tracks it. It is not part of the log.
final class Presence implements ProtoMessage {
  const Presence({
    this.absent = const [],
  });

  factory Presence.fromJson(Object? source) {
    final json = readObject(source);
    return Presence(
      absent: readList(json['absent'], Absence.fromJson),
    );
  }

  /// The players who are away. Bots never are.
  final List<Absence> absent;

  @override
  Map<String, Object?> toJson() => {
    if (absent.isNotEmpty) 'absent': [for (final item in absent) item.toJson()],
  };
}

/// A player is present while they hold a WatchGame or PlayGame stream on the game, on any replica. They turn
/// absent within a second of closing their last one. One that the service ended counts as open for 5 more seconds,
/// so that they can come back. One whose replica died or froze counts for 10 to 15, or until its client must
/// have noticed if that is longer: three of that stream's heartbeats, and 5 seconds.
final class PresenceRules implements ProtoMessage {
  const PresenceRules({
    this.absenceLimit,
    this.standIn = BotLevel.unspecified,
  });

  factory PresenceRules.fromJson(Object? source) {
    final json = readObject(source);
    return PresenceRules(
      absenceLimit: readOptional(json['absenceLimit'], readDuration),
      standIn: readOptional(json['standIn'], BotLevel.fromJson) ?? BotLevel.unspecified,
    );
  }

  /// How long a player may stay absent, from a second to a day, counted from when they turned absent,
  /// took the seat, threw or moved, whichever is latest. Outages and pauses don't count. Past it they lose,
  /// with END_REASON_LEFT, or void the game as a no-show if they never threw or moved. Unset means no limit.
  ///
  /// They lose only on their own side's turn, once that has lasted ten seconds, or the limit if it is less.
  /// And they lose only while someone is at the table, which a seat's own bot always is and a stand-in never.
  /// At an empty table the limits wait, and they start again when a player returns, throws or moves. If none
  /// does within ten more minutes, the game is void if both sides left within ten seconds. Otherwise a side with
  /// only stand-ins loses, the first to go if both, and failing that the side to move.
  /// A no-show's void waits for none of this.
  final Duration? absenceLimit;

  /// Past the limit, this bot plays the seat instead, until the player is present again, or throws or moves.
  /// In team Kös it also takes over for good from a player who resigns while their partner plays on.
  /// A player who takes a turn back has the time that they had left in it. At an empty table
  /// no stand-in comes or plays, if the game has an absence_limit.
  final BotLevel standIn;

  @override
  Map<String, Object?> toJson() => {
    if (absenceLimit case final value?) 'absenceLimit': writeDuration(value),
    if (standIn != BotLevel.unspecified) 'standIn': standIn.toJson(),
  };
}

final class ResignRequest implements ProtoMessage {
  const ResignRequest({
    this.gameId = '',
    this.playerId = '',
    this.requestId = '',
  });

  factory ResignRequest.fromJson(Object? source) {
    final json = readObject(source);
    return ResignRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
      playerId: readOptional(json['playerId'], readString) ?? '',
      requestId: readOptional(json['requestId'], readString) ?? '',
    );
  }

  final String gameId;

  final String playerId;

  final String requestId;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (playerId != '') 'playerId': playerId,
    if (requestId != '') 'requestId': requestId,
  };
}

final class ResignResponse implements ProtoMessage {
  const ResignResponse({
    this.state,
    this.events = const [],
    this.replayed = false,
  });

  factory ResignResponse.fromJson(Object? source) {
    final json = readObject(source);
    return ResignResponse(
      state: readOptional(json['state'], GameState.fromJson),
      events: readList(json['events'], GameEvent.fromJson),
      replayed: readOptional(json['replayed'], readBoolean) ?? false,
    );
  }

  final GameState? state;

  final List<GameEvent> events;

  final bool replayed;

  @override
  Map<String, Object?> toJson() => {
    if (state case final value?) 'state': value.toJson(),
    if (events.isNotEmpty) 'events': [for (final item in events) item.toJson()],
    if (replayed != false) 'replayed': replayed,
  };
}

final class ReviewGameRequest implements ProtoMessage {
  const ReviewGameRequest({
    this.gameId = '',
  });

  factory ReviewGameRequest.fromJson(Object? source) {
    final json = readObject(source);
    return ReviewGameRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
    );
  }

  final String gameId;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
  };
}

/// The first message comes at once. One with neither field is a heartbeat.
final class ReviewGameResponse implements ProtoMessage {
  const ReviewGameResponse({
    this.moves = const [],
    this.seats = const [],
  });

  factory ReviewGameResponse.fromJson(Object? source) {
    final json = readObject(source);
    return ReviewGameResponse(
      moves: readList(json['moves'], ReviewedMove.fromJson),
      seats: readList(json['seats'], SeatReview.fromJson),
    );
  }

  final List<ReviewedMove> moves;

  /// On the last message only. Seat 1 first.
  final List<SeatReview> seats;

  @override
  Map<String, Object?> toJson() => {
    if (moves.isNotEmpty) 'moves': [for (final item in moves) item.toJson()],
    if (seats.isNotEmpty) 'seats': [for (final item in seats) item.toJson()],
  };
}

/// A move that had an alternative.
final class ReviewedMove implements ProtoMessage {
  const ReviewedMove({
    this.version = 0,
    this.seat = 0,
    this.played,
    this.best,
    this.thinkTime,
    this.hard = false,
  });

  factory ReviewedMove.fromJson(Object? source) {
    final json = readObject(source);
    return ReviewedMove(
      version: readOptional(json['version'], readInteger) ?? 0,
      seat: readOptional(json['seat'], readInteger) ?? 0,
      played: readOptional(json['played'], ScoredMove.fromJson),
      best: readOptional(json['best'], ScoredMove.fromJson),
      thinkTime: readOptional(json['thinkTime'], readDuration),
      hard: readOptional(json['hard'], readBoolean) ?? false,
    );
  }

  /// Of its event.
  final int version;

  final int seat;

  final ScoredMove? played;

  final ScoredMove? best;

  /// From the position's arising to the move, less its lag.
  final Duration? thinkTime;

  /// None of the moves that look best two moves ahead is a best one.
  final bool hard;

  @override
  Map<String, Object?> toJson() => {
    if (version != 0) 'version': version,
    if (seat != 0) 'seat': seat,
    if (played case final value?) 'played': value.toJson(),
    if (best case final value?) 'best': value.toJson(),
    if (thinkTime case final value?) 'thinkTime': writeDuration(value),
    if (hard != false) 'hard': hard,
  };
}

/// The turn ended with rights unused.
final class RightsWaived implements ProtoMessage {
  const RightsWaived({
    this.rights = const [],
    this.forced = false,
  });

  factory RightsWaived.fromJson(Object? source) {
    final json = readObject(source);
    return RightsWaived(
      rights: readList(json['rights'], readInteger),
      forced: readOptional(json['forced'], readBoolean) ?? false,
    );
  }

  final List<int> rights;

  /// None of them could be used.
  final bool forced;

  @override
  Map<String, Object?> toJson() => {
    if (rights.isNotEmpty) 'rights': [for (final item in rights) item],
    if (forced != false) 'forced': forced,
  };
}

final class ScoredMove implements ProtoMessage {
  const ScoredMove({
    this.move,
    this.score = 0,
    this.exact = false,
  });

  factory ScoredMove.fromJson(Object? source) {
    final json = readObject(source);
    return ScoredMove(
      move: readOptional(json['move'], Move.fromJson),
      score: readOptional(json['score'], readDouble) ?? 0,
      exact: readOptional(json['exact'], readBoolean) ?? false,
    );
  }

  final Move? move;

  /// The mover's expected lead: in stones at the end of the set, or in ers.
  final double score;

  /// The score is proven under best play, not estimated.
  final bool exact;

  @override
  Map<String, Object?> toJson() => {
    if (move case final value?) 'move': value.toJson(),
    if (score != 0) 'score': score,
    if (exact != false) 'exact': exact,
  };
}

final class Seat implements ProtoMessage {
  const Seat({
    this.playerId,
    this.bot,
  });

  factory Seat.fromJson(Object? source) {
    final json = readObject(source);
    return Seat(
      playerId: readOptional(json['playerId'], readString),
      bot: readOptional(json['bot'], BotLevel.fromJson),
    );
  }

  /// 1 to 128 bytes without control characters, compared exactly.
  final String? playerId;

  final BotLevel? bot;

  SeatOccupantCase get occupantCase {
    if (playerId != null) return SeatOccupantCase.playerId;
    if (bot != null) return SeatOccupantCase.bot;
    return SeatOccupantCase.none;
  }

  @override
  Map<String, Object?> toJson() => {
    if (playerId case final value?) 'playerId': value,
    if (bot case final value?) 'bot': value.toJson(),
  };
}

enum SeatOccupantCase { none, playerId, bot }

/// The event's seat has a new occupant, or a stand-in has taken it or given it back.
final class SeatChanged implements ProtoMessage {
  const SeatChanged({
    this.occupant,
    this.standIn = BotLevel.unspecified,
  });

  factory SeatChanged.fromJson(Object? source) {
    final json = readObject(source);
    return SeatChanged(
      occupant: readOptional(json['occupant'], Seat.fromJson),
      standIn: readOptional(json['standIn'], BotLevel.fromJson) ?? BotLevel.unspecified,
    );
  }

  final Seat? occupant;

  final BotLevel standIn;

  @override
  Map<String, Object?> toJson() => {
    if (occupant case final value?) 'occupant': value.toJson(),
    if (standIn != BotLevel.unspecified) 'standIn': standIn.toJson(),
  };
}

/// Counts only the choices that the seat's occupant made, not the clock's or a stand-in's.
final class SeatReview implements ProtoMessage {
  const SeatReview({
    this.choices = 0,
    this.bestChoices = 0,
    this.meanLoss = 0,
    this.hardChoices = 0,
    this.bestHardChoices = 0,
  });

  factory SeatReview.fromJson(Object? source) {
    final json = readObject(source);
    return SeatReview(
      choices: readOptional(json['choices'], readInteger) ?? 0,
      bestChoices: readOptional(json['bestChoices'], readInteger) ?? 0,
      meanLoss: readOptional(json['meanLoss'], readDouble) ?? 0,
      hardChoices: readOptional(json['hardChoices'], readInteger) ?? 0,
      bestHardChoices: readOptional(json['bestHardChoices'], readInteger) ?? 0,
    );
  }

  final int choices;

  /// Those that scored as well as the best.
  final int bestChoices;

  final double meanLoss;

  /// The same two counts over the hard choices alone.
  final int hardChoices;

  final int bestHardChoices;

  @override
  Map<String, Object?> toJson() => {
    if (choices != 0) 'choices': choices,
    if (bestChoices != 0) 'bestChoices': bestChoices,
    if (meanLoss != 0) 'meanLoss': meanLoss,
    if (hardChoices != 0) 'hardChoices': hardChoices,
    if (bestHardChoices != 0) 'bestHardChoices': bestHardChoices,
  };
}

final class SeatState implements ProtoMessage {
  const SeatState({
    this.occupant,
    this.standIn = BotLevel.unspecified,
    this.bank,
    this.timeouts = 0,
    this.standInTurns = 0,
    this.ownTurns = 0,
  });

  factory SeatState.fromJson(Object? source) {
    final json = readObject(source);
    return SeatState(
      occupant: readOptional(json['occupant'], Seat.fromJson),
      standIn: readOptional(json['standIn'], BotLevel.fromJson) ?? BotLevel.unspecified,
      bank: readOptional(json['bank'], readDuration),
      timeouts: readOptional(json['timeouts'], readInteger) ?? 0,
      standInTurns: readOptional(json['standInTurns'], readInteger) ?? 0,
      ownTurns: readOptional(json['ownTurns'], readInteger) ?? 0,
    );
  }

  final Seat? occupant;

  /// The bot that is playing for the occupant, if any.
  final BotLevel standIn;

  /// The bank as the current turn began or resumed, with any adjustment since. Unset without one.
  final Duration? bank;

  /// The seat's timeouts in the whole game, and the turns that a stand-in played in it.
  final int timeouts;

  final int standInTurns;

  /// The turns in which an occupant threw or moved for themselves.
  final int ownTurns;

  @override
  Map<String, Object?> toJson() => {
    if (occupant case final value?) 'occupant': value.toJson(),
    if (standIn != BotLevel.unspecified) 'standIn': standIn.toJson(),
    if (bank case final value?) 'bank': writeDuration(value),
    if (timeouts != 0) 'timeouts': timeouts,
    if (standInTurns != 0) 'standInTurns': standInTurns,
    if (ownTurns != 0) 'ownTurns': ownTurns,
  };
}

final class SendSignalRequest implements ProtoMessage {
  const SendSignalRequest({
    this.gameId = '',
    this.playerId = '',
    this.code = 0,
  });

  factory SendSignalRequest.fromJson(Object? source) {
    final json = readObject(source);
    return SendSignalRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
      playerId: readOptional(json['playerId'], readString) ?? '',
      code: readOptional(json['code'], readInteger) ?? 0,
    );
  }

  final String gameId;

  final String playerId;

  /// Its meaning is the app's. From 1 to 65535.
  final int code;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (playerId != '') 'playerId': playerId,
    if (code != 0) 'code': code,
  };
}

final class SendSignalResponse implements ProtoMessage {
  const SendSignalResponse();

  factory SendSignalResponse.fromJson(Object? _) => const SendSignalResponse();

  @override
  Map<String, Object?> toJson() => {
  };
}

/// One of a game's two sides. Odd seats play the first side, even seats the second.
enum Side {
  unspecified('SIDE_UNSPECIFIED'),
  first('SIDE_FIRST'),
  second('SIDE_SECOND');

  const Side(this._name);

  /// A value that a newer server has added reads as [unspecified].
  factory Side.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);

  final String _name;

  String toJson() => _name;
}

final class Signal implements ProtoMessage {
  const Signal({
    this.seat = 0,
    this.code = 0,
  });

  factory Signal.fromJson(Object? source) {
    final json = readObject(source);
    return Signal(
      seat: readOptional(json['seat'], readInteger) ?? 0,
      code: readOptional(json['code'], readInteger) ?? 0,
    );
  }

  final int seat;

  final int code;

  @override
  Map<String, Object?> toJson() => {
    if (seat != 0) 'seat': seat,
    if (code != 0) 'code': code,
  };
}

/// What the last stone did.
enum SowEffect {
  unspecified('SOW_EFFECT_UNSPECIFIED'),
  none('SOW_EFFECT_NONE'),
  extraTurn('SOW_EFFECT_EXTRA_TURN'),
  evenCapture('SOW_EFFECT_EVEN_CAPTURE'),
  oppositeCapture('SOW_EFFECT_OPPOSITE_CAPTURE');

  const SowEffect(this._name);

  /// A value that a newer server has added reads as [unspecified].
  factory SowEffect.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);

  final String _name;

  String toJson() => _name;
}

/// One throw. Its sticks are the low four bits of the first byte of
/// HMAC-SHA256(key = seed, message = index as 8 big-endian bytes, then entropy):
/// stick i is open if bit i is set.
final class SticksThrown implements ProtoMessage {
  const SticksThrown({
    this.open = const [],
    this.result = Throw.unspecified,
    this.extraThrow = false,
    this.index = 0,
    this.entropy = const [],
  });

  factory SticksThrown.fromJson(Object? source) {
    final json = readObject(source);
    return SticksThrown(
      open: readList(json['open'], readBoolean),
      result: readOptional(json['result'], Throw.fromJson) ?? Throw.unspecified,
      extraThrow: readOptional(json['extraThrow'], readBoolean) ?? false,
      index: readOptional(json['index'], readInteger) ?? 0,
      entropy: readOptional(json['entropy'], readBytes) ?? const [],
    );
  }

  /// Four entries.
  final List<bool> open;

  final Throw result;

  final bool extraThrow;

  /// Throws made in this game before this one.
  final int index;

  /// The seat's entropy, if it has sent any.
  final List<int> entropy;

  @override
  Map<String, Object?> toJson() => {
    if (open.isNotEmpty) 'open': [for (final item in open) item],
    if (result != Throw.unspecified) 'result': result.toJson(),
    if (extraThrow != false) 'extraThrow': extraThrow,
    if (index != 0) 'index': index,
    if (entropy.isNotEmpty) 'entropy': writeBytes(entropy),
  };
}

/// A throw, named by how many sticks fall open. The number is its steps.
enum Throw {
  unspecified('THROW_UNSPECIFIED'),
  kos('THROW_KOS'),
  ikilinc('THROW_IKILINC'),
  uculunc('THROW_UCULUNC'),
  akDort('THROW_AK_DORT'),
  alti('THROW_ALTI');

  const Throw(this._name);

  /// A value that a newer server has added reads as [unspecified].
  factory Throw.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);

  final String _name;

  String toJson() => _name;
}

final class ThrowSticksRequest implements ProtoMessage {
  const ThrowSticksRequest({
    this.gameId = '',
    this.playerId = '',
    this.requestId = '',
    this.expectedVersion,
    this.entropy = const [],
    this.expectedTag = 0,
    this.thinkTime,
  });

  factory ThrowSticksRequest.fromJson(Object? source) {
    final json = readObject(source);
    return ThrowSticksRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
      playerId: readOptional(json['playerId'], readString) ?? '',
      requestId: readOptional(json['requestId'], readString) ?? '',
      expectedVersion: readOptional(json['expectedVersion'], readInteger),
      entropy: readOptional(json['entropy'], readBytes) ?? const [],
      expectedTag: readOptional(json['expectedTag'], readInteger) ?? 0,
      thinkTime: readOptional(json['thinkTime'], readDuration),
    );
  }

  final String gameId;

  final String playerId;

  final String requestId;

  final int? expectedVersion;

  /// Up to 32 bytes of the player's own, so that the service cannot have picked a seed against
  /// them. The first non-empty value that a seat sends goes into all of its throws from then on.
  /// Later ones are ignored, or whoever learnt the seed could choose each throw.
  final List<int> entropy;

  final int expectedTag;

  final Duration? thinkTime;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (playerId != '') 'playerId': playerId,
    if (requestId != '') 'requestId': requestId,
    if (expectedVersion case final value?) 'expectedVersion': value,
    if (entropy.isNotEmpty) 'entropy': writeBytes(entropy),
    if (expectedTag != 0) 'expectedTag': expectedTag,
    if (thinkTime case final value?) 'thinkTime': writeDuration(value),
  };
}

final class ThrowSticksResponse implements ProtoMessage {
  const ThrowSticksResponse({
    this.state,
    this.events = const [],
    this.replayed = false,
  });

  factory ThrowSticksResponse.fromJson(Object? source) {
    final json = readObject(source);
    return ThrowSticksResponse(
      state: readOptional(json['state'], GameState.fromJson),
      events: readList(json['events'], GameEvent.fromJson),
      replayed: readOptional(json['replayed'], readBoolean) ?? false,
    );
  }

  final GameState? state;

  final List<GameEvent> events;

  final bool replayed;

  @override
  Map<String, Object?> toJson() => {
    if (state case final value?) 'state': value.toJson(),
    if (events.isNotEmpty) 'events': [for (final item in events) item.toJson()],
    if (replayed != false) 'replayed': replayed,
  };
}

/// When a player's time runs out, the service plays the rest of their turn at random, never waiving.
/// A move that arrives late still stands if it gets there first, unless the timeout would have lost the
/// game or the set: then the timeout takes effect, and the move fails as it would after it. A move is late if its
/// arrival, less its lag, is not before the deadline. So with no time left, every move is late.
final class TimeControl implements ProtoMessage {
  const TimeControl({
    this.turnTime,
    this.firstTurnGrace,
    this.forfeitAfter = 0,
    this.abortOnNoShow = false,
    this.bank,
    this.increment,
    this.timeoutLosesSet = false,
    this.lagAllowance,
    this.firstMoveLimit,
  });

  factory TimeControl.fromJson(Object? source) {
    final json = readObject(source);
    return TimeControl(
      turnTime: readOptional(json['turnTime'], readDuration),
      firstTurnGrace: readOptional(json['firstTurnGrace'], readDuration),
      forfeitAfter: readOptional(json['forfeitAfter'], readInteger) ?? 0,
      abortOnNoShow: readOptional(json['abortOnNoShow'], readBoolean) ?? false,
      bank: readOptional(json['bank'], readDuration),
      increment: readOptional(json['increment'], readDuration),
      timeoutLosesSet: readOptional(json['timeoutLosesSet'], readBoolean) ?? false,
      lagAllowance: readOptional(json['lagAllowance'], readDuration),
      firstMoveLimit: readOptional(json['firstMoveLimit'], readDuration),
    );
  }

  /// Time for a turn, from 100 ms to 14 days, before any bank is drawn on. In Kös that covers the throws
  /// and all their moves. In Mangala every move, an extra one too, is a turn. Draw offers leave the
  /// deadline alone.
  final Duration? turnTime;

  /// Added to each seat's first deadline, so that its client can connect. At most an hour.
  final Duration? firstTurnGrace;

  /// A seat's timeout of this number in a row plays no move, and loses the game. Zero means never.
  /// A turn that the player finishes in time starts the count again.
  final int forfeitAfter;

  /// Void the game if a player times out without ever having thrown or moved.
  final bool abortOnNoShow;

  /// Each seat's reserve, from a second to 14 days, spent once a turn's turn_time has gone. Every set
  /// starts with a full one. With a bank, turn_time may be zero, as on a chess clock, provided that
  /// forfeit_after is 1 or timeout_loses_set is on.
  final Duration? bank;

  /// Added to a seat's bank when it finishes a turn in time. At most an hour. It needs a bank.
  final Duration? increment;

  /// Mangala only. A timeout plays no move and loses the set, for 1 point, and the match goes on.
  final bool timeoutLosesSet;

  /// Keeps the network off the clock, for a client that sends think_time. What an action took beyond its
  /// think_time is given back, out of the seat's quota. That starts at three allowances, gains one with each
  /// throw or move that is taken, and holds at most seven. Until a seat first sends a think_time, it gains one a turn.
  /// From then on, its timeouts wait past the deadline for as long as its quota, up to two seconds.
  /// A late move that stands in that time pays for it from the quota.
  /// At most 2 seconds. Unset means 400 ms, and zero gives nothing back.
  final Duration? lagAllowance;

  /// A player who has never thrown or moved has only this long for their turn, and then the game is void,
  /// with END_REASON_NO_SHOW. Turn.deadline shows it. Outages and pauses don't count. From a second to a day.
  /// Unset means no such limit.
  final Duration? firstMoveLimit;

  @override
  Map<String, Object?> toJson() => {
    if (turnTime case final value?) 'turnTime': writeDuration(value),
    if (firstTurnGrace case final value?) 'firstTurnGrace': writeDuration(value),
    if (forfeitAfter != 0) 'forfeitAfter': forfeitAfter,
    if (abortOnNoShow != false) 'abortOnNoShow': abortOnNoShow,
    if (bank case final value?) 'bank': writeDuration(value),
    if (increment case final value?) 'increment': writeDuration(value),
    if (timeoutLosesSet != false) 'timeoutLosesSet': timeoutLosesSet,
    if (lagAllowance case final value?) 'lagAllowance': writeDuration(value),
    if (firstMoveLimit case final value?) 'firstMoveLimit': writeDuration(value),
  };
}

/// Who acts next, and how they may.
final class Turn implements ProtoMessage {
  const Turn({
    this.seat = 0,
    this.side = Side.unspecified,
    this.playerId = '',
    this.mustThrow = false,
    this.legalMoves = const [],
    this.deadline,
  });

  factory Turn.fromJson(Object? source) {
    final json = readObject(source);
    return Turn(
      seat: readOptional(json['seat'], readInteger) ?? 0,
      side: readOptional(json['side'], Side.fromJson) ?? Side.unspecified,
      playerId: readOptional(json['playerId'], readString) ?? '',
      mustThrow: readOptional(json['mustThrow'], readBoolean) ?? false,
      legalMoves: readList(json['legalMoves'], LegalMove.fromJson),
      deadline: readOptional(json['deadline'], readTime),
    );
  }

  /// From 1.
  final int seat;

  final Side side;

  /// Empty for a bot, a stand-in too.
  final String playerId;

  /// ThrowSticks comes next, and legal_moves is empty.
  final bool mustThrow;

  /// Every move that MakeMove accepts now.
  final List<LegalMove> legalMoves;

  /// Unset without a clock.
  final DateTime? deadline;

  @override
  Map<String, Object?> toJson() => {
    if (seat != 0) 'seat': seat,
    if (side != Side.unspecified) 'side': side.toJson(),
    if (playerId != '') 'playerId': playerId,
    if (mustThrow != false) 'mustThrow': mustThrow,
    if (legalMoves.isNotEmpty) 'legalMoves': [for (final item in legalMoves) item.toJson()],
    if (deadline case final value?) 'deadline': writeTime(value),
  };
}

enum Verdict {
  unspecified('VERDICT_UNSPECIFIED'),
  firstWon('VERDICT_FIRST_WON'),
  secondWon('VERDICT_SECOND_WON'),
  draw('VERDICT_DRAW'),
  /// The game has no result, and must not be rated.
  void_('VERDICT_VOID');

  const Verdict(this._name);

  /// A value that a newer server has added reads as [unspecified].
  factory Verdict.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);

  final String _name;

  String toJson() => _name;
}

/// Gives up the turn's remaining rights.
final class Waive implements ProtoMessage {
  const Waive();

  factory Waive.fromJson(Object? _) => const Waive();

  @override
  Map<String, Object?> toJson() => {
  };
}

final class WatchGameRequest implements ProtoMessage {
  const WatchGameRequest({
    this.gameId = '',
    this.afterVersion,
    this.afterTag = 0,
    this.playerId = '',
    this.heartbeat,
  });

  factory WatchGameRequest.fromJson(Object? source) {
    final json = readObject(source);
    return WatchGameRequest(
      gameId: readOptional(json['gameId'], readString) ?? '',
      afterVersion: readOptional(json['afterVersion'], readInteger),
      afterTag: readOptional(json['afterTag'], readInteger) ?? 0,
      playerId: readOptional(json['playerId'], readString) ?? '',
      heartbeat: readOptional(json['heartbeat'], readDuration),
    );
  }

  final String gameId;

  /// Send the events after this version: zero for the whole game.
  /// Unset starts from the current state, without past events.
  final int? afterVersion;

  /// That event's tag, which the service checks. Zero skips the check.
  final int afterTag;

  /// Whose presence the stream shows. A player's token implies it. A backend that relays the game to a
  /// player names them here. Anyone else who names another player gets FORBIDDEN.
  final String playerId;

  /// The quiet after which this stream gets a heartbeat, from a second to a day. It gets one at least as often as
  /// the server's own, which is also what unset means. A client of PlayGame that sets it must send a request as often
  /// as it has set, and after three that it misses, the stream ends with UNAVAILABLE and counts as closed by the player.
  final Duration? heartbeat;

  @override
  Map<String, Object?> toJson() => {
    if (gameId != '') 'gameId': gameId,
    if (afterVersion case final value?) 'afterVersion': value,
    if (afterTag != 0) 'afterTag': afterTag,
    if (playerId != '') 'playerId': playerId,
    if (heartbeat case final value?) 'heartbeat': writeDuration(value),
  };
}

/// The first message comes at once. A later one with neither events nor state is a heartbeat,
/// sent after 15 seconds of quiet by default.
final class WatchGameResponse implements ProtoMessage {
  const WatchGameResponse({
    this.game,
    this.events = const [],
    this.state,
    this.serverTime,
    this.presence,
    this.signals = const [],
    this.maintenance,
  });

  factory WatchGameResponse.fromJson(Object? source) {
    final json = readObject(source);
    return WatchGameResponse(
      game: readOptional(json['game'], Game.fromJson),
      events: readList(json['events'], GameEvent.fromJson),
      state: readOptional(json['state'], GameState.fromJson),
      serverTime: readOptional(json['serverTime'], readTime),
      presence: readOptional(json['presence'], Presence.fromJson),
      signals: readList(json['signals'], Signal.fromJson),
      maintenance: readOptional(json['maintenance'], Maintenance.fromJson),
    );
  }

  /// On the first message only.
  final Game? game;

  /// At most 256. A client that has fallen behind gets several moves in one message.
  final List<GameEvent> events;

  /// The state after these events. Unset while more past events are still to come.
  final GameState? state;

  final DateTime? serverTime;

  /// On the first message, and on each change, which may come without events or state.
  final Presence? presence;

  final List<Signal> signals;

  /// On each message during maintenance, and one is sent when that begins and when it ends.
  final Maintenance? maintenance;

  @override
  Map<String, Object?> toJson() => {
    if (game case final value?) 'game': value.toJson(),
    if (events.isNotEmpty) 'events': [for (final item in events) item.toJson()],
    if (state case final value?) 'state': value.toJson(),
    if (serverTime case final value?) 'serverTime': writeTime(value),
    if (presence case final value?) 'presence': value.toJson(),
    if (signals.isNotEmpty) 'signals': [for (final item in signals) item.toJson()],
    if (maintenance case final value?) 'maintenance': value.toJson(),
  };
}

// Generated from the protos by clients/generator/main.js. Do not edit.
#nullable enable
using System;
using System.Collections.Generic;
using Newtonsoft.Json.Linq;

namespace Meydan.V1
{
    public sealed class AbortGameRequest : IMessage
    {
        public string GameId { get; set; } = "";

        public string RequestId { get; set; } = "";

        /// <summary>
        /// Aborts as that player may. A player's token implies it.
        /// </summary>
        public string PlayerId { get; set; } = "";

        public static AbortGameRequest FromJson(JToken json)
        {
            var message = new AbortGameRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["requestId"] is { Type: not JTokenType.Null } given2) message.RequestId = Json.ReadString(given2);
            if (json["playerId"] is { Type: not JTokenType.Null } given3) message.PlayerId = Json.ReadString(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (RequestId != "") json["requestId"] = Json.Write(RequestId);
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            return json;
        }
    }

    public sealed class AbortGameResponse : IMessage
    {
        public V1.GameState? State { get; set; }

        public List<V1.GameEvent> Events { get; set; } = new();

        public bool Replayed { get; set; } = false;

        public static AbortGameResponse FromJson(JToken json)
        {
            var message = new AbortGameResponse();
            if (json["state"] is { Type: not JTokenType.Null } given1) message.State = V1.GameState.FromJson(given1);
            if (json["events"] is { Type: not JTokenType.Null } given2) message.Events = Json.ReadList(given2, V1.GameEvent.FromJson);
            if (json["replayed"] is { Type: not JTokenType.Null } given3) message.Replayed = Json.ReadBoolean(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (State is { } given1) json["state"] = given1.ToJson();
            if (Events.Count > 0) json["events"] = Json.WriteList(Events, item => item.ToJson());
            if (Replayed != false) json["replayed"] = Json.Write(Replayed);
            return json;
        }
    }

    public sealed class Absence : IMessage
    {
        public uint Seat { get; set; } = 0;

        /// <summary>
        /// When absence_limit runs out, at the earliest. Unset without one, in a pause, at an empty table,
        /// and once a stand-in plays.
        /// </summary>
        public DateTimeOffset? Deadline { get; set; }

        public static Absence FromJson(JToken json)
        {
            var message = new Absence();
            if (json["seat"] is { Type: not JTokenType.Null } given1) message.Seat = Json.ReadInteger(given1);
            if (json["deadline"] is { Type: not JTokenType.Null } given2) message.Deadline = Json.ReadTime(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Seat != 0) json["seat"] = Json.Write(Seat);
            if (Deadline is { } given2) json["deadline"] = Json.Write(given2);
            return json;
        }
    }

    /// <summary>
    /// Who caused an event.
    /// </summary>
    public enum Actor
    {
        Unspecified = 0,
        /// <summary>
        /// A player, or a backend acting for one.
        /// </summary>
        Player = 1,
        Bot = 2,
        /// <summary>
        /// The service, for a player whose time ran out.
        /// </summary>
        Clock = 3,
        /// <summary>
        /// CreateGame, a balanced opening, AbortGame, or the service's own upkeep.
        /// </summary>
        Service = 4,
        /// <summary>
        /// A call of ArbiterService.
        /// </summary>
        Arbiter = 5,
    }

    /// <summary>
    /// An arbiter has struck an ended game's result. Its log and outcome stay as they were.
    /// </summary>
    public sealed class Annulment : IMessage
    {
        public DateTimeOffset? Time { get; set; }

        public string Note { get; set; } = "";

        public static Annulment FromJson(JToken json)
        {
            var message = new Annulment();
            if (json["time"] is { Type: not JTokenType.Null } given1) message.Time = Json.ReadTime(given1);
            if (json["note"] is { Type: not JTokenType.Null } given2) message.Note = Json.ReadString(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Time is { } given1) json["time"] = Json.Write(given1);
            if (Note != "") json["note"] = Json.Write(Note);
            return json;
        }
    }

    public sealed class Answer : IMessage
    {
        public string RequestId { get; set; } = "";

        /// <summary>
        /// The game's version after the request. Zero after a failure or a signal.
        /// </summary>
        public uint Version { get; set; } = 0;

        public bool Replayed { get; set; } = false;

        /// <summary>
        /// A failure leaves the stream open.
        /// </summary>
        public V1.Failure? Failure { get; set; }

        public static Answer FromJson(JToken json)
        {
            var message = new Answer();
            if (json["requestId"] is { Type: not JTokenType.Null } given1) message.RequestId = Json.ReadString(given1);
            if (json["version"] is { Type: not JTokenType.Null } given2) message.Version = Json.ReadInteger(given2);
            if (json["replayed"] is { Type: not JTokenType.Null } given3) message.Replayed = Json.ReadBoolean(given3);
            if (json["failure"] is { Type: not JTokenType.Null } given4) message.Failure = V1.Failure.FromJson(given4);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (RequestId != "") json["requestId"] = Json.Write(RequestId);
            if (Version != 0) json["version"] = Json.Write(Version);
            if (Replayed != false) json["replayed"] = Json.Write(Replayed);
            if (Failure is { } given4) json["failure"] = given4.ToJson();
            return json;
        }
    }

    public sealed class AnswerDrawRequest : IMessage
    {
        public string GameId { get; set; } = "";

        public string PlayerId { get; set; } = "";

        public string RequestId { get; set; } = "";

        public bool Accept { get; set; } = false;

        public static AnswerDrawRequest FromJson(JToken json)
        {
            var message = new AnswerDrawRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["playerId"] is { Type: not JTokenType.Null } given2) message.PlayerId = Json.ReadString(given2);
            if (json["requestId"] is { Type: not JTokenType.Null } given3) message.RequestId = Json.ReadString(given3);
            if (json["accept"] is { Type: not JTokenType.Null } given4) message.Accept = Json.ReadBoolean(given4);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            if (RequestId != "") json["requestId"] = Json.Write(RequestId);
            if (Accept != false) json["accept"] = Json.Write(Accept);
            return json;
        }
    }

    public sealed class AnswerDrawResponse : IMessage
    {
        public V1.GameState? State { get; set; }

        public List<V1.GameEvent> Events { get; set; } = new();

        public bool Replayed { get; set; } = false;

        public static AnswerDrawResponse FromJson(JToken json)
        {
            var message = new AnswerDrawResponse();
            if (json["state"] is { Type: not JTokenType.Null } given1) message.State = V1.GameState.FromJson(given1);
            if (json["events"] is { Type: not JTokenType.Null } given2) message.Events = Json.ReadList(given2, V1.GameEvent.FromJson);
            if (json["replayed"] is { Type: not JTokenType.Null } given3) message.Replayed = Json.ReadBoolean(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (State is { } given1) json["state"] = given1.ToJson();
            if (Events.Count > 0) json["events"] = Json.WriteList(Events, item => item.ToJson());
            if (Replayed != false) json["replayed"] = Json.Write(Replayed);
            return json;
        }
    }

    public enum BotLevel
    {
        Unspecified = 0,
        Easy = 1,
        Medium = 2,
        Hard = 3,
        /// <summary>
        /// The strongest that the service has. It thinks for up to a second.
        /// </summary>
        Expert = 4,
    }

    /// <summary>
    /// For the event's seat.
    /// </summary>
    public sealed class ClockAdjusted : IMessage
    {
        public TimeSpan? Change { get; set; }

        public static ClockAdjusted FromJson(JToken json)
        {
            var message = new ClockAdjusted();
            if (json["change"] is { Type: not JTokenType.Null } given1) message.Change = Json.ReadDuration(given1);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Change is { } given1) json["change"] = Json.Write(given1);
            return json;
        }
    }

    /// <summary>
    /// The service was out during the turn, or its clock was set back, so the player has their time again.
    /// It is no timeout.
    /// </summary>
    public sealed class ClockRestarted : IMessage
    {
        public static ClockRestarted FromJson(JToken json)
        {
            var message = new ClockRestarted();
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            return json;
        }
    }

    public sealed class DrawDeclined : IMessage
    {
        public static DrawDeclined FromJson(JToken json)
        {
            var message = new DrawDeclined();
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            return json;
        }
    }

    public sealed class DrawOffered : IMessage
    {
        public static DrawOffered FromJson(JToken json)
        {
            var message = new DrawOffered();
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            return json;
        }
    }

    public enum EndReason
    {
        Unspecified = 0,
        PlayedOut = 1,
        Resigned = 2,
        Forfeited = 3,
        DrawAgreed = 4,
        QuietTurnLimit = 5,
        /// <summary>
        /// Void, through AbortGame.
        /// </summary>
        Cancelled = 6,
        /// <summary>
        /// Void. A player never came, or the clock or stand-ins played a rated game out with no player's throw or move.
        /// </summary>
        NoShow = 7,
        /// <summary>
        /// A game without a clock lay idle past the service's limit. The seat whose turn it was loses,
        /// unless it had never thrown or moved: then the game is void.
        /// </summary>
        Abandoned = 8,
        /// <summary>
        /// By PresenceRules.absence_limit.
        /// </summary>
        Left = 9,
        /// <summary>
        /// Through Adjudicate.
        /// </summary>
        Adjudicated = 10,
    }

    public sealed class Er : IMessage
    {
        /// <summary>
        /// 1 to 40.
        /// </summary>
        public uint Hole { get; set; } = 0;

        public V1.Side Side { get; set; } = V1.Side.Unspecified;

        public bool Horned { get; set; } = false;

        /// <summary>
        /// It has left the enemy home, and stays in the middle for good.
        /// </summary>
        public bool Returned { get; set; } = false;

        public static Er FromJson(JToken json)
        {
            var message = new Er();
            if (json["hole"] is { Type: not JTokenType.Null } given1) message.Hole = Json.ReadInteger(given1);
            if (json["side"] is { Type: not JTokenType.Null } given2) message.Side = Enums.ReadSide(given2);
            if (json["horned"] is { Type: not JTokenType.Null } given3) message.Horned = Json.ReadBoolean(given3);
            if (json["returned"] is { Type: not JTokenType.Null } given4) message.Returned = Json.ReadBoolean(given4);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Hole != 0) json["hole"] = Json.Write(Hole);
            if (Side != V1.Side.Unspecified) json["side"] = Enums.Write(Side);
            if (Horned != false) json["horned"] = Json.Write(Horned);
            if (Returned != false) json["returned"] = Json.Write(Returned);
            return json;
        }
    }

    public sealed class ErMoved : IMessage
    {
        public uint FromHole { get; set; } = 0;

        public uint ToHole { get; set; } = 0;

        /// <summary>
        /// The holes stepped through, ending with to_hole. Its length is the right spent.
        /// </summary>
        public List<uint> Path { get; set; } = new();

        public bool Captured { get; set; } = false;

        /// <summary>
        /// It jumped ers of its own side, as the rear of a katar.
        /// </summary>
        public bool Jumped { get; set; } = false;

        public static ErMoved FromJson(JToken json)
        {
            var message = new ErMoved();
            if (json["fromHole"] is { Type: not JTokenType.Null } given1) message.FromHole = Json.ReadInteger(given1);
            if (json["toHole"] is { Type: not JTokenType.Null } given2) message.ToHole = Json.ReadInteger(given2);
            if (json["path"] is { Type: not JTokenType.Null } given3) message.Path = Json.ReadList(given3, Json.ReadInteger);
            if (json["captured"] is { Type: not JTokenType.Null } given4) message.Captured = Json.ReadBoolean(given4);
            if (json["jumped"] is { Type: not JTokenType.Null } given5) message.Jumped = Json.ReadBoolean(given5);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (FromHole != 0) json["fromHole"] = Json.Write(FromHole);
            if (ToHole != 0) json["toHole"] = Json.Write(ToHole);
            if (Path.Count > 0) json["path"] = Json.WriteList(Path, item => Json.Write(item));
            if (Captured != false) json["captured"] = Json.Write(Captured);
            if (Jumped != false) json["jumped"] = Json.Write(Jumped);
            return json;
        }
    }

    /// <summary>
    /// Why a call failed. The google.rpc.ErrorInfo of a failure has the domain "meydan", and one of
    /// these names, less its ERROR_REASON_ prefix, as its reason. Each comment gives the status code.
    /// Only UNAVAILABLE, DEADLINE_EXCEEDED and CANCELLED leave it unknown whether the call took effect.
    /// </summary>
    public enum ErrorReason
    {
        Unspecified = 0,
        /// <summary>
        /// INVALID_ARGUMENT. A google.rpc.BadRequest names the field.
        /// </summary>
        InvalidField = 1,
        /// <summary>
        /// INVALID_ARGUMENT. The request_id was used for a different request.
        /// </summary>
        RequestIdReused = 2,
        /// <summary>
        /// INVALID_ARGUMENT. The call or move belongs to the other game, such as a throw in Mangala.
        /// </summary>
        WrongGameKind = 3,
        /// <summary>
        /// NOT_FOUND.
        /// </summary>
        GameNotFound = 4,
        /// <summary>
        /// ALREADY_EXISTS. The game_id belongs to a game created with other contents.
        /// </summary>
        GameExists = 5,
        /// <summary>
        /// ABORTED. Metadata "version" holds the current one. Read the state and decide again.
        /// </summary>
        VersionMismatch = 6,
        /// <summary>
        /// OUT_OF_RANGE. The game has no event of that after_version and after_tag, or no longer has one
        /// that this stream sent. Drop what you hold of it, and start again from the current state.
        /// </summary>
        HistoryChanged = 7,
        /// <summary>
        /// FAILED_PRECONDITION.
        /// </summary>
        GameOver = 8,
        /// <summary>
        /// FAILED_PRECONDITION.
        /// </summary>
        NotYourTurn = 9,
        /// <summary>
        /// FAILED_PRECONDITION. The sticks have not been thrown this turn.
        /// </summary>
        MustThrow = 10,
        /// <summary>
        /// FAILED_PRECONDITION. The sticks have been thrown this turn.
        /// </summary>
        MustMove = 11,
        /// <summary>
        /// FAILED_PRECONDITION. The message explains, and metadata "rule" names the rule broken.
        /// </summary>
        IllegalMove = 12,
        /// <summary>
        /// FAILED_PRECONDITION. No offer stands to be answered, or this side has just made one.
        /// </summary>
        DrawNotPossible = 13,
        /// <summary>
        /// UNAUTHENTICATED. The token is missing or not valid.
        /// </summary>
        BadToken = 14,
        /// <summary>
        /// PERMISSION_DENIED. The player holds no seat in this game, and may not act in it or read it.
        /// </summary>
        NotSeated = 15,
        /// <summary>
        /// PERMISSION_DENIED. The token's roles don't allow the call, or it names a player other than the token's.
        /// </summary>
        Forbidden = 16,
        /// <summary>
        /// RESOURCE_EXHAUSTED. A google.rpc.RetryInfo says when to try again.
        /// </summary>
        LimitReached = 17,
        /// <summary>
        /// UNAVAILABLE. Redis is away or full, or the game is contended or needs a newer replica. Retry.
        /// </summary>
        StoreUnavailable = 18,
        /// <summary>
        /// UNAVAILABLE. This replica is stopping, or is closing this connection for its age. Retry.
        /// </summary>
        ShuttingDown = 19,
        /// <summary>
        /// DATA_LOSS. The stored game cannot be read. Other games are unaffected.
        /// </summary>
        GameUnreadable = 20,
        /// <summary>
        /// NOT_FOUND.
        /// </summary>
        SubscriptionNotFound = 21,
        /// <summary>
        /// UNAUTHENTICATED. Get a new token and call again. An open stream ends with this too.
        /// </summary>
        TokenExpired = 22,
        /// <summary>
        /// FAILED_PRECONDITION. No throw or move is taken until the game resumes.
        /// </summary>
        GamePaused = 23,
        /// <summary>
        /// FAILED_PRECONDITION. A game that the call needs to have ended is still running.
        /// </summary>
        GameRunning = 24,
        /// <summary>
        /// UNAVAILABLE. The archive is away. Running games are unaffected. Retry.
        /// </summary>
        ArchiveUnavailable = 25,
        /// <summary>
        /// UNAVAILABLE. The service is in maintenance, and the call changed nothing. A google.rpc.RetryInfo says when to try again.
        /// </summary>
        Maintenance = 26,
    }

    /// <summary>
    /// What a failed call's status and details would say, for a request on a stream.
    /// </summary>
    public sealed class Failure : IMessage
    {
        /// <summary>
        /// A gRPC status code.
        /// </summary>
        public uint Code { get; set; } = 0;

        public V1.ErrorReason Reason { get; set; } = V1.ErrorReason.Unspecified;

        public string Message { get; set; } = "";

        /// <summary>
        /// The ErrorInfo's, and "field" for INVALID_FIELD.
        /// </summary>
        public Dictionary<string, string> Metadata { get; set; } = new();

        public TimeSpan? RetryDelay { get; set; }

        public static Failure FromJson(JToken json)
        {
            var message = new Failure();
            if (json["code"] is { Type: not JTokenType.Null } given1) message.Code = Json.ReadInteger(given1);
            if (json["reason"] is { Type: not JTokenType.Null } given2) message.Reason = Enums.ReadErrorReason(given2);
            if (json["message"] is { Type: not JTokenType.Null } given3) message.Message = Json.ReadString(given3);
            if (json["metadata"] is { Type: not JTokenType.Null } given4) message.Metadata = Json.ReadMap(given4, Json.ReadString);
            if (json["retryDelay"] is { Type: not JTokenType.Null } given5) message.RetryDelay = Json.ReadDuration(given5);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Code != 0) json["code"] = Json.Write(Code);
            if (Reason != V1.ErrorReason.Unspecified) json["reason"] = Enums.Write(Reason);
            if (Message != "") json["message"] = Json.Write(Message);
            if (Metadata.Count > 0) json["metadata"] = Json.WriteMap(Metadata, item => Json.Write(item));
            if (RetryDelay is { } given5) json["retryDelay"] = Json.Write(given5);
            return json;
        }
    }

    /// <summary>
    /// A player's token with neither field means that player.
    /// </summary>
    public sealed class FollowGamesRequest : IMessage
    {
        public string? PlayerId { get; set; }

        /// <summary>
        /// A player sees the group's games that they may read.
        /// </summary>
        public string? Group { get; set; }

        public enum SubjectOneofCase { None, PlayerId, Group }

        public SubjectOneofCase SubjectCase =>
            PlayerId != null ? SubjectOneofCase.PlayerId :
            Group != null ? SubjectOneofCase.Group :
            SubjectOneofCase.None;

        public static FollowGamesRequest FromJson(JToken json)
        {
            var message = new FollowGamesRequest();
            if (json["playerId"] is { Type: not JTokenType.Null } given1) message.PlayerId = Json.ReadString(given1);
            if (json["group"] is { Type: not JTokenType.Null } given2) message.Group = Json.ReadString(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (PlayerId is { } given1) json["playerId"] = Json.Write(given1);
            if (Group is { } given2) json["group"] = Json.Write(given2);
            return json;
        }
    }

    /// <summary>
    /// The first message comes at once. A later one without games is a heartbeat.
    /// </summary>
    public sealed class FollowGamesResponse : IMessage
    {
        /// <summary>
        /// At most 100, each as it now stands. A slow reader skips states, and always gets the latest. The last
        /// one sent for a game has its outcome, or shows that the player no longer sits in it.
        /// </summary>
        public List<V1.ListedGame> Games { get; set; } = new();

        /// <summary>
        /// Every game that was running when the stream opened has been sent. It stays set from then on.
        /// </summary>
        public bool CaughtUp { get; set; } = false;

        public DateTimeOffset? ServerTime { get; set; }

        public static FollowGamesResponse FromJson(JToken json)
        {
            var message = new FollowGamesResponse();
            if (json["games"] is { Type: not JTokenType.Null } given1) message.Games = Json.ReadList(given1, V1.ListedGame.FromJson);
            if (json["caughtUp"] is { Type: not JTokenType.Null } given2) message.CaughtUp = Json.ReadBoolean(given2);
            if (json["serverTime"] is { Type: not JTokenType.Null } given3) message.ServerTime = Json.ReadTime(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Games.Count > 0) json["games"] = Json.WriteList(Games, item => item.ToJson());
            if (CaughtUp != false) json["caughtUp"] = Json.Write(CaughtUp);
            if (ServerTime is { } given3) json["serverTime"] = Json.Write(given3);
            return json;
        }
    }

    /// <summary>
    /// What a game was created with. Only ErasePlayer ever changes it.
    /// </summary>
    public sealed class Game : IMessage
    {
        public string GameId { get; set; } = "";

        /// <summary>
        /// Seat 1 first. Turns go round in this order.
        /// </summary>
        public List<V1.Seat> Seats { get; set; } = new();

        public V1.MangalaSetup? Mangala { get; set; }

        public V1.KosSetup? Kos { get; set; }

        public V1.TimeControl? Clock { get; set; }

        public bool Rated { get; set; } = false;

        public bool AllowSpectators { get; set; } = false;

        public Dictionary<string, string> Labels { get; set; } = new();

        public DateTimeOffset? CreateTime { get; set; }

        /// <summary>
        /// Kös only: SHA-256 of the seed behind its throws. The outcome reveals the seed.
        /// </summary>
        public byte[] SeedHash { get; set; } = Array.Empty<byte>();

        /// <summary>
        /// Unique for ever, unlike game_id, which is free again once its game has expired.
        /// </summary>
        public string Uid { get; set; } = "";

        public string Group { get; set; } = "";

        public V1.PresenceRules? Presence { get; set; }

        public V1.NotificationRules? Notifications { get; set; }

        /// <summary>
        /// The game's creator supplied the seed, and so could foresee the throws.
        /// </summary>
        public bool SeedWasChosen { get; set; } = false;

        public bool AllowAbort { get; set; } = false;

        public enum SetupOneofCase { None, Mangala, Kos }

        public SetupOneofCase SetupCase =>
            Mangala != null ? SetupOneofCase.Mangala :
            Kos != null ? SetupOneofCase.Kos :
            SetupOneofCase.None;

        public static Game FromJson(JToken json)
        {
            var message = new Game();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["seats"] is { Type: not JTokenType.Null } given2) message.Seats = Json.ReadList(given2, V1.Seat.FromJson);
            if (json["mangala"] is { Type: not JTokenType.Null } given3) message.Mangala = V1.MangalaSetup.FromJson(given3);
            if (json["kos"] is { Type: not JTokenType.Null } given4) message.Kos = V1.KosSetup.FromJson(given4);
            if (json["clock"] is { Type: not JTokenType.Null } given5) message.Clock = V1.TimeControl.FromJson(given5);
            if (json["rated"] is { Type: not JTokenType.Null } given6) message.Rated = Json.ReadBoolean(given6);
            if (json["allowSpectators"] is { Type: not JTokenType.Null } given7) message.AllowSpectators = Json.ReadBoolean(given7);
            if (json["labels"] is { Type: not JTokenType.Null } given8) message.Labels = Json.ReadMap(given8, Json.ReadString);
            if (json["createTime"] is { Type: not JTokenType.Null } given9) message.CreateTime = Json.ReadTime(given9);
            if (json["seedHash"] is { Type: not JTokenType.Null } given10) message.SeedHash = Json.ReadBytes(given10);
            if (json["uid"] is { Type: not JTokenType.Null } given11) message.Uid = Json.ReadString(given11);
            if (json["group"] is { Type: not JTokenType.Null } given12) message.Group = Json.ReadString(given12);
            if (json["presence"] is { Type: not JTokenType.Null } given13) message.Presence = V1.PresenceRules.FromJson(given13);
            if (json["notifications"] is { Type: not JTokenType.Null } given14) message.Notifications = V1.NotificationRules.FromJson(given14);
            if (json["seedWasChosen"] is { Type: not JTokenType.Null } given15) message.SeedWasChosen = Json.ReadBoolean(given15);
            if (json["allowAbort"] is { Type: not JTokenType.Null } given16) message.AllowAbort = Json.ReadBoolean(given16);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (Seats.Count > 0) json["seats"] = Json.WriteList(Seats, item => item.ToJson());
            if (Mangala is { } given3) json["mangala"] = given3.ToJson();
            if (Kos is { } given4) json["kos"] = given4.ToJson();
            if (Clock is { } given5) json["clock"] = given5.ToJson();
            if (Rated != false) json["rated"] = Json.Write(Rated);
            if (AllowSpectators != false) json["allowSpectators"] = Json.Write(AllowSpectators);
            if (Labels.Count > 0) json["labels"] = Json.WriteMap(Labels, item => Json.Write(item));
            if (CreateTime is { } given9) json["createTime"] = Json.Write(given9);
            if (SeedHash.Length > 0) json["seedHash"] = Json.Write(SeedHash);
            if (Uid != "") json["uid"] = Json.Write(Uid);
            if (Group != "") json["group"] = Json.Write(Group);
            if (Presence is { } given13) json["presence"] = given13.ToJson();
            if (Notifications is { } given14) json["notifications"] = given14.ToJson();
            if (SeedWasChosen != false) json["seedWasChosen"] = Json.Write(SeedWasChosen);
            if (AllowAbort != false) json["allowAbort"] = Json.Write(AllowAbort);
            return json;
        }
    }

    /// <summary>
    /// Holds the opening position.
    /// </summary>
    public sealed class GameCreated : IMessage
    {
        public V1.MangalaPosition? Mangala { get; set; }

        public V1.KosPosition? Kos { get; set; }

        public enum PositionOneofCase { None, Mangala, Kos }

        public PositionOneofCase PositionCase =>
            Mangala != null ? PositionOneofCase.Mangala :
            Kos != null ? PositionOneofCase.Kos :
            PositionOneofCase.None;

        public static GameCreated FromJson(JToken json)
        {
            var message = new GameCreated();
            if (json["mangala"] is { Type: not JTokenType.Null } given1) message.Mangala = V1.MangalaPosition.FromJson(given1);
            if (json["kos"] is { Type: not JTokenType.Null } given2) message.Kos = V1.KosPosition.FromJson(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Mangala is { } given1) json["mangala"] = given1.ToJson();
            if (Kos is { } given2) json["kos"] = given2.ToJson();
            return json;
        }
    }

    /// <summary>
    /// One entry of a game's log. Clients skip kinds that they don't know.
    /// </summary>
    public sealed class GameEvent : IMessage
    {
        /// <summary>
        /// 1 for game_created, then rising by one with no gaps.
        /// </summary>
        public uint Version { get; set; } = 0;

        public DateTimeOffset? Time { get; set; }

        /// <summary>
        /// The seat whose action or timeout led to it, directly or not. Otherwise zero.
        /// </summary>
        public uint Seat { get; set; } = 0;

        public V1.Actor Actor { get; set; } = V1.Actor.Unspecified;

        /// <summary>
        /// Random and never zero; the events of one call share it. If Redis loses its latest writes,
        /// a version can be used again, and the tag tells the two histories apart.
        /// </summary>
        public uint Tag { get; set; } = 0;

        /// <summary>
        /// On the first event of a player's throw or move: the time that was given back for the network.
        /// Unset if it came without a think_time, or the game has no lag_allowance.
        /// </summary>
        public TimeSpan? Lag { get; set; }

        public V1.GameCreated? GameCreated { get; set; }

        public V1.SticksThrown? SticksThrown { get; set; }

        public V1.ErMoved? ErMoved { get; set; }

        public V1.RightsWaived? RightsWaived { get; set; }

        public V1.PitSown? PitSown { get; set; }

        public V1.MangalaSet? SetEnded { get; set; }

        public V1.DrawOffered? DrawOffered { get; set; }

        public V1.DrawDeclined? DrawDeclined { get; set; }

        public V1.ClockRestarted? ClockRestarted { get; set; }

        /// <summary>
        /// Always the last event.
        /// </summary>
        public V1.Outcome? GameEnded { get; set; }

        public V1.GamePaused? GamePaused { get; set; }

        public V1.GameResumed? GameResumed { get; set; }

        public V1.ClockAdjusted? ClockAdjusted { get; set; }

        public V1.SeatChanged? SeatChanged { get; set; }

        public enum KindOneofCase { None, GameCreated, SticksThrown, ErMoved, RightsWaived, PitSown, SetEnded, DrawOffered, DrawDeclined, ClockRestarted, GameEnded, GamePaused, GameResumed, ClockAdjusted, SeatChanged }

        public KindOneofCase KindCase =>
            GameCreated != null ? KindOneofCase.GameCreated :
            SticksThrown != null ? KindOneofCase.SticksThrown :
            ErMoved != null ? KindOneofCase.ErMoved :
            RightsWaived != null ? KindOneofCase.RightsWaived :
            PitSown != null ? KindOneofCase.PitSown :
            SetEnded != null ? KindOneofCase.SetEnded :
            DrawOffered != null ? KindOneofCase.DrawOffered :
            DrawDeclined != null ? KindOneofCase.DrawDeclined :
            ClockRestarted != null ? KindOneofCase.ClockRestarted :
            GameEnded != null ? KindOneofCase.GameEnded :
            GamePaused != null ? KindOneofCase.GamePaused :
            GameResumed != null ? KindOneofCase.GameResumed :
            ClockAdjusted != null ? KindOneofCase.ClockAdjusted :
            SeatChanged != null ? KindOneofCase.SeatChanged :
            KindOneofCase.None;

        public static GameEvent FromJson(JToken json)
        {
            var message = new GameEvent();
            if (json["version"] is { Type: not JTokenType.Null } given1) message.Version = Json.ReadInteger(given1);
            if (json["time"] is { Type: not JTokenType.Null } given2) message.Time = Json.ReadTime(given2);
            if (json["seat"] is { Type: not JTokenType.Null } given3) message.Seat = Json.ReadInteger(given3);
            if (json["actor"] is { Type: not JTokenType.Null } given4) message.Actor = Enums.ReadActor(given4);
            if (json["tag"] is { Type: not JTokenType.Null } given15) message.Tag = Json.ReadInteger(given15);
            if (json["lag"] is { Type: not JTokenType.Null } given20) message.Lag = Json.ReadDuration(given20);
            if (json["gameCreated"] is { Type: not JTokenType.Null } given5) message.GameCreated = V1.GameCreated.FromJson(given5);
            if (json["sticksThrown"] is { Type: not JTokenType.Null } given6) message.SticksThrown = V1.SticksThrown.FromJson(given6);
            if (json["erMoved"] is { Type: not JTokenType.Null } given7) message.ErMoved = V1.ErMoved.FromJson(given7);
            if (json["rightsWaived"] is { Type: not JTokenType.Null } given8) message.RightsWaived = V1.RightsWaived.FromJson(given8);
            if (json["pitSown"] is { Type: not JTokenType.Null } given9) message.PitSown = V1.PitSown.FromJson(given9);
            if (json["setEnded"] is { Type: not JTokenType.Null } given10) message.SetEnded = V1.MangalaSet.FromJson(given10);
            if (json["drawOffered"] is { Type: not JTokenType.Null } given11) message.DrawOffered = V1.DrawOffered.FromJson(given11);
            if (json["drawDeclined"] is { Type: not JTokenType.Null } given12) message.DrawDeclined = V1.DrawDeclined.FromJson(given12);
            if (json["clockRestarted"] is { Type: not JTokenType.Null } given13) message.ClockRestarted = V1.ClockRestarted.FromJson(given13);
            if (json["gameEnded"] is { Type: not JTokenType.Null } given14) message.GameEnded = V1.Outcome.FromJson(given14);
            if (json["gamePaused"] is { Type: not JTokenType.Null } given16) message.GamePaused = V1.GamePaused.FromJson(given16);
            if (json["gameResumed"] is { Type: not JTokenType.Null } given17) message.GameResumed = V1.GameResumed.FromJson(given17);
            if (json["clockAdjusted"] is { Type: not JTokenType.Null } given18) message.ClockAdjusted = V1.ClockAdjusted.FromJson(given18);
            if (json["seatChanged"] is { Type: not JTokenType.Null } given19) message.SeatChanged = V1.SeatChanged.FromJson(given19);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Version != 0) json["version"] = Json.Write(Version);
            if (Time is { } given2) json["time"] = Json.Write(given2);
            if (Seat != 0) json["seat"] = Json.Write(Seat);
            if (Actor != V1.Actor.Unspecified) json["actor"] = Enums.Write(Actor);
            if (Tag != 0) json["tag"] = Json.Write(Tag);
            if (Lag is { } given20) json["lag"] = Json.Write(given20);
            if (GameCreated is { } given5) json["gameCreated"] = given5.ToJson();
            if (SticksThrown is { } given6) json["sticksThrown"] = given6.ToJson();
            if (ErMoved is { } given7) json["erMoved"] = given7.ToJson();
            if (RightsWaived is { } given8) json["rightsWaived"] = given8.ToJson();
            if (PitSown is { } given9) json["pitSown"] = given9.ToJson();
            if (SetEnded is { } given10) json["setEnded"] = given10.ToJson();
            if (DrawOffered is { } given11) json["drawOffered"] = given11.ToJson();
            if (DrawDeclined is { } given12) json["drawDeclined"] = given12.ToJson();
            if (ClockRestarted is { } given13) json["clockRestarted"] = given13.ToJson();
            if (GameEnded is { } given14) json["gameEnded"] = given14.ToJson();
            if (GamePaused is { } given16) json["gamePaused"] = given16.ToJson();
            if (GameResumed is { } given17) json["gameResumed"] = given17.ToJson();
            if (ClockAdjusted is { } given18) json["clockAdjusted"] = given18.ToJson();
            if (SeatChanged is { } given19) json["seatChanged"] = given19.ToJson();
            return json;
        }
    }

    public sealed class GamePaused : IMessage
    {
        public DateTimeOffset? Until { get; set; }

        public static GamePaused FromJson(JToken json)
        {
            var message = new GamePaused();
            if (json["until"] is { Type: not JTokenType.Null } given1) message.Until = Json.ReadTime(given1);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Until is { } given1) json["until"] = Json.Write(given1);
            return json;
        }
    }

    public sealed class GameResumed : IMessage
    {
        public static GameResumed FromJson(JToken json)
        {
            var message = new GameResumed();
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            return json;
        }
    }

    /// <summary>
    /// A game at one version.
    /// </summary>
    public sealed class GameState : IMessage
    {
        /// <summary>
        /// The version of the latest event.
        /// </summary>
        public uint Version { get; set; } = 0;

        public V1.MangalaState? Mangala { get; set; }

        public V1.KosState? Kos { get; set; }

        public V1.Turn? Turn { get; set; }

        public V1.Outcome? Outcome { get; set; }

        /// <summary>
        /// The side whose draw offer stands, if any.
        /// </summary>
        public V1.Side DrawOffer { get; set; } = V1.Side.Unspecified;

        /// <summary>
        /// The tag of the latest event.
        /// </summary>
        public uint Tag { get; set; } = 0;

        /// <summary>
        /// Seat 1 first. Game.seats says who began, and this says who is there now.
        /// </summary>
        public List<V1.SeatState> Seats { get; set; } = new();

        /// <summary>
        /// Set while the game is paused: when it resumes by itself. The turn then has no deadline, throw or moves.
        /// </summary>
        public DateTimeOffset? PausedUntil { get; set; }

        public enum BoardOneofCase { None, Mangala, Kos }

        public BoardOneofCase BoardCase =>
            Mangala != null ? BoardOneofCase.Mangala :
            Kos != null ? BoardOneofCase.Kos :
            BoardOneofCase.None;

        public enum StatusOneofCase { None, Turn, Outcome }

        public StatusOneofCase StatusCase =>
            Turn != null ? StatusOneofCase.Turn :
            Outcome != null ? StatusOneofCase.Outcome :
            StatusOneofCase.None;

        public static GameState FromJson(JToken json)
        {
            var message = new GameState();
            if (json["version"] is { Type: not JTokenType.Null } given1) message.Version = Json.ReadInteger(given1);
            if (json["mangala"] is { Type: not JTokenType.Null } given2) message.Mangala = V1.MangalaState.FromJson(given2);
            if (json["kos"] is { Type: not JTokenType.Null } given3) message.Kos = V1.KosState.FromJson(given3);
            if (json["turn"] is { Type: not JTokenType.Null } given4) message.Turn = V1.Turn.FromJson(given4);
            if (json["outcome"] is { Type: not JTokenType.Null } given5) message.Outcome = V1.Outcome.FromJson(given5);
            if (json["drawOffer"] is { Type: not JTokenType.Null } given6) message.DrawOffer = Enums.ReadSide(given6);
            if (json["tag"] is { Type: not JTokenType.Null } given7) message.Tag = Json.ReadInteger(given7);
            if (json["seats"] is { Type: not JTokenType.Null } given8) message.Seats = Json.ReadList(given8, V1.SeatState.FromJson);
            if (json["pausedUntil"] is { Type: not JTokenType.Null } given9) message.PausedUntil = Json.ReadTime(given9);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Version != 0) json["version"] = Json.Write(Version);
            if (Mangala is { } given2) json["mangala"] = given2.ToJson();
            if (Kos is { } given3) json["kos"] = given3.ToJson();
            if (Turn is { } given4) json["turn"] = given4.ToJson();
            if (Outcome is { } given5) json["outcome"] = given5.ToJson();
            if (DrawOffer != V1.Side.Unspecified) json["drawOffer"] = Enums.Write(DrawOffer);
            if (Tag != 0) json["tag"] = Json.Write(Tag);
            if (Seats.Count > 0) json["seats"] = Json.WriteList(Seats, item => item.ToJson());
            if (PausedUntil is { } given9) json["pausedUntil"] = Json.Write(given9);
            return json;
        }
    }

    public sealed class GetStateRequest : IMessage
    {
        public string GameId { get; set; } = "";

        public static GetStateRequest FromJson(JToken json)
        {
            var message = new GetStateRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            return json;
        }
    }

    public sealed class GetStateResponse : IMessage
    {
        public V1.Game? Game { get; set; }

        public V1.GameState? State { get; set; }

        /// <summary>
        /// Count down to Turn.deadline from this, not from the device's clock.
        /// </summary>
        public DateTimeOffset? ServerTime { get; set; }

        public V1.Presence? Presence { get; set; }

        public V1.Annulment? Annulment { get; set; }

        public static GetStateResponse FromJson(JToken json)
        {
            var message = new GetStateResponse();
            if (json["game"] is { Type: not JTokenType.Null } given1) message.Game = V1.Game.FromJson(given1);
            if (json["state"] is { Type: not JTokenType.Null } given2) message.State = V1.GameState.FromJson(given2);
            if (json["serverTime"] is { Type: not JTokenType.Null } given3) message.ServerTime = Json.ReadTime(given3);
            if (json["presence"] is { Type: not JTokenType.Null } given4) message.Presence = V1.Presence.FromJson(given4);
            if (json["annulment"] is { Type: not JTokenType.Null } given5) message.Annulment = V1.Annulment.FromJson(given5);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Game is { } given1) json["game"] = given1.ToJson();
            if (State is { } given2) json["state"] = given2.ToJson();
            if (ServerTime is { } given3) json["serverTime"] = Json.Write(given3);
            if (Presence is { } given4) json["presence"] = given4.ToJson();
            if (Annulment is { } given5) json["annulment"] = given5.ToJson();
            return json;
        }
    }

    /// <summary>
    /// Moves one er. The two holes determine which right is spent.
    /// </summary>
    public sealed class KosMove : IMessage
    {
        public uint FromHole { get; set; } = 0;

        public uint ToHole { get; set; } = 0;

        public static KosMove FromJson(JToken json)
        {
            var message = new KosMove();
            if (json["fromHole"] is { Type: not JTokenType.Null } given1) message.FromHole = Json.ReadInteger(given1);
            if (json["toHole"] is { Type: not JTokenType.Null } given2) message.ToHole = Json.ReadInteger(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (FromHole != 0) json["fromHole"] = Json.Write(FromHole);
            if (ToHole != 0) json["toHole"] = Json.Write(ToHole);
            return json;
        }
    }

    public sealed class KosPosition : IMessage
    {
        /// <summary>
        /// The ers on the board. The service lists them in order of hole.
        /// </summary>
        public List<V1.Er> Ers { get; set; } = new();

        /// <summary>
        /// The seat whose turn it is, from 1. Zero once the game has ended.
        /// </summary>
        public uint Seat { get; set; } = 0;

        /// <summary>
        /// The steps of this turn's unused throws, ascending. With none, the seat throws next.
        /// Empty once the game has ended.
        /// </summary>
        public List<uint> Rights { get; set; } = new();

        /// <summary>
        /// Seats that have thrown a Kös, ascending.
        /// </summary>
        public List<uint> QualifiedSeats { get; set; } = new();

        /// <summary>
        /// Sides that have made their first move, ascending.
        /// </summary>
        public List<V1.Side> OpenedSides { get; set; } = new();

        /// <summary>
        /// Turns that have ended since the last capture.
        /// </summary>
        public uint QuietTurns { get; set; } = 0;

        public static KosPosition FromJson(JToken json)
        {
            var message = new KosPosition();
            if (json["ers"] is { Type: not JTokenType.Null } given1) message.Ers = Json.ReadList(given1, V1.Er.FromJson);
            if (json["seat"] is { Type: not JTokenType.Null } given2) message.Seat = Json.ReadInteger(given2);
            if (json["rights"] is { Type: not JTokenType.Null } given3) message.Rights = Json.ReadList(given3, Json.ReadInteger);
            if (json["qualifiedSeats"] is { Type: not JTokenType.Null } given4) message.QualifiedSeats = Json.ReadList(given4, Json.ReadInteger);
            if (json["openedSides"] is { Type: not JTokenType.Null } given5) message.OpenedSides = Json.ReadList(given5, Enums.ReadSide);
            if (json["quietTurns"] is { Type: not JTokenType.Null } given6) message.QuietTurns = Json.ReadInteger(given6);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Ers.Count > 0) json["ers"] = Json.WriteList(Ers, item => item.ToJson());
            if (Seat != 0) json["seat"] = Json.Write(Seat);
            if (Rights.Count > 0) json["rights"] = Json.WriteList(Rights, item => Json.Write(item));
            if (QualifiedSeats.Count > 0) json["qualifiedSeats"] = Json.WriteList(QualifiedSeats, item => Json.Write(item));
            if (OpenedSides.Count > 0) json["openedSides"] = Json.WriteList(OpenedSides, item => Enums.Write(item));
            if (QuietTurns != 0) json["quietTurns"] = Json.Write(QuietTurns);
            return json;
        }
    }

    /// <summary>
    /// Table rules.
    /// </summary>
    public sealed class KosRules : IMessage
    {
        /// <summary>
        /// A right that can be used may not be waived.
        /// </summary>
        public bool MustMove { get; set; } = false;

        /// <summary>
        /// An er may not pass its gate until it has been through the enemy home.
        /// </summary>
        public bool MustRaid { get; set; } = false;

        /// <summary>
        /// Enemy ers bar the way, as a side's own do.
        /// </summary>
        public bool EnemiesBlock { get; set; } = false;

        /// <summary>
        /// Turns without a capture that draw the game, at most 2000. Zero means 500.
        /// </summary>
        public uint QuietTurnLimit { get; set; } = 0;

        /// <summary>
        /// From this many turns without a capture, must_move holds until the next one, so that a beaten side
        /// cannot waive its way to a draw. Zero means never. If it is unset in a rated game, CreateGame fills in
        /// a tenth of quiet_turn_limit, rounded up. Where a game has none, as older ones do, that too means never.
        /// </summary>
        public uint? WaiveLimit { get; set; }

        public static KosRules FromJson(JToken json)
        {
            var message = new KosRules();
            if (json["mustMove"] is { Type: not JTokenType.Null } given1) message.MustMove = Json.ReadBoolean(given1);
            if (json["mustRaid"] is { Type: not JTokenType.Null } given2) message.MustRaid = Json.ReadBoolean(given2);
            if (json["enemiesBlock"] is { Type: not JTokenType.Null } given3) message.EnemiesBlock = Json.ReadBoolean(given3);
            if (json["quietTurnLimit"] is { Type: not JTokenType.Null } given4) message.QuietTurnLimit = Json.ReadInteger(given4);
            if (json["waiveLimit"] is { Type: not JTokenType.Null } given5) message.WaiveLimit = Json.ReadInteger(given5);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (MustMove != false) json["mustMove"] = Json.Write(MustMove);
            if (MustRaid != false) json["mustRaid"] = Json.Write(MustRaid);
            if (EnemiesBlock != false) json["enemiesBlock"] = Json.Write(EnemiesBlock);
            if (QuietTurnLimit != 0) json["quietTurnLimit"] = Json.Write(QuietTurnLimit);
            if (WaiveLimit is { } given5) json["waiveLimit"] = Json.Write(given5);
            return json;
        }
    }

    /// <summary>
    /// How a game of Kös starts. The empty message is the standard game.
    /// </summary>
    public sealed class KosSetup : IMessage
    {
        public V1.KosRules? Rules { get; set; }

        /// <summary>
        /// Unset means both homes full. Only for an unrated game.
        /// </summary>
        public V1.KosPosition? Start { get; set; }

        public static KosSetup FromJson(JToken json)
        {
            var message = new KosSetup();
            if (json["rules"] is { Type: not JTokenType.Null } given1) message.Rules = V1.KosRules.FromJson(given1);
            if (json["start"] is { Type: not JTokenType.Null } given2) message.Start = V1.KosPosition.FromJson(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Rules is { } given1) json["rules"] = given1.ToJson();
            if (Start is { } given2) json["start"] = given2.ToJson();
            return json;
        }
    }

    public sealed class KosState : IMessage
    {
        /// <summary>
        /// The rules in force, with defaults filled in.
        /// </summary>
        public V1.KosRules? Rules { get; set; }

        public V1.KosPosition? Position { get; set; }

        public static KosState FromJson(JToken json)
        {
            var message = new KosState();
            if (json["rules"] is { Type: not JTokenType.Null } given1) message.Rules = V1.KosRules.FromJson(given1);
            if (json["position"] is { Type: not JTokenType.Null } given2) message.Position = V1.KosPosition.FromJson(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Rules is { } given1) json["rules"] = given1.ToJson();
            if (Position is { } given2) json["position"] = given2.ToJson();
            return json;
        }
    }

    /// <summary>
    /// Who takes the stones still in play once a row is empty.
    /// </summary>
    public enum Leftover
    {
        Unspecified = 0,
        /// <summary>
        /// The side in whose pits they lie.
        /// </summary>
        Owner = 1,
        /// <summary>
        /// The side whose row is empty, as in tournament play.
        /// </summary>
        EmptySide = 2,
    }

    public sealed class LegalMove : IMessage
    {
        /// <summary>
        /// Pass it to MakeMove as it is.
        /// </summary>
        public V1.Move? Move { get; set; }

        /// <summary>
        /// Kös only: the right that it spends.
        /// </summary>
        public uint Steps { get; set; } = 0;

        /// <summary>
        /// In either game.
        /// </summary>
        public bool Captures { get; set; } = false;

        public static LegalMove FromJson(JToken json)
        {
            var message = new LegalMove();
            if (json["move"] is { Type: not JTokenType.Null } given1) message.Move = V1.Move.FromJson(given1);
            if (json["steps"] is { Type: not JTokenType.Null } given2) message.Steps = Json.ReadInteger(given2);
            if (json["captures"] is { Type: not JTokenType.Null } given3) message.Captures = Json.ReadBoolean(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Move is { } given1) json["move"] = given1.ToJson();
            if (Steps != 0) json["steps"] = Json.Write(Steps);
            if (Captures != false) json["captures"] = Json.Write(Captures);
            return json;
        }
    }

    public sealed class ListEventsRequest : IMessage
    {
        public string GameId { get; set; } = "";

        /// <summary>
        /// Zero for the first page, then the last version received.
        /// </summary>
        public uint AfterVersion { get; set; } = 0;

        /// <summary>
        /// Zero, or more than 1000, means 1000.
        /// </summary>
        public uint PageSize { get; set; } = 0;

        /// <summary>
        /// Also return the states, so that a replay needs no rules. Only within a game's first 20,000 events.
        /// </summary>
        public bool WithStates { get; set; } = false;

        public static ListEventsRequest FromJson(JToken json)
        {
            var message = new ListEventsRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["afterVersion"] is { Type: not JTokenType.Null } given2) message.AfterVersion = Json.ReadInteger(given2);
            if (json["pageSize"] is { Type: not JTokenType.Null } given3) message.PageSize = Json.ReadInteger(given3);
            if (json["withStates"] is { Type: not JTokenType.Null } given4) message.WithStates = Json.ReadBoolean(given4);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (AfterVersion != 0) json["afterVersion"] = Json.Write(AfterVersion);
            if (PageSize != 0) json["pageSize"] = Json.Write(PageSize);
            if (WithStates != false) json["withStates"] = Json.Write(WithStates);
            return json;
        }
    }

    public sealed class ListEventsResponse : IMessage
    {
        public List<V1.GameEvent> Events { get; set; } = new();

        /// <summary>
        /// The game's current version. More events follow if the last one here is below it.
        /// </summary>
        public uint Version { get; set; } = 0;

        /// <summary>
        /// The state after each call whose last event is on this page, without deadline, banks or legal moves.
        /// </summary>
        public List<V1.GameState> States { get; set; } = new();

        public static ListEventsResponse FromJson(JToken json)
        {
            var message = new ListEventsResponse();
            if (json["events"] is { Type: not JTokenType.Null } given1) message.Events = Json.ReadList(given1, V1.GameEvent.FromJson);
            if (json["version"] is { Type: not JTokenType.Null } given2) message.Version = Json.ReadInteger(given2);
            if (json["states"] is { Type: not JTokenType.Null } given3) message.States = Json.ReadList(given3, V1.GameState.FromJson);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Events.Count > 0) json["events"] = Json.WriteList(Events, item => item.ToJson());
            if (Version != 0) json["version"] = Json.Write(Version);
            if (States.Count > 0) json["states"] = Json.WriteList(States, item => item.ToJson());
            return json;
        }
    }

    public sealed class ListGamesRequest : IMessage
    {
        public string PlayerId { get; set; } = "";

        /// <summary>
        /// Leave out games that have ended.
        /// </summary>
        public bool ActiveOnly { get; set; } = false;

        /// <summary>
        /// Zero means 20. More than 100 means 100.
        /// </summary>
        public uint PageSize { get; set; } = 0;

        public string PageToken { get; set; } = "";

        /// <summary>
        /// In place of player_id. A player sees the group's games that they may read.
        /// </summary>
        public string Group { get; set; } = "";

        public static ListGamesRequest FromJson(JToken json)
        {
            var message = new ListGamesRequest();
            if (json["playerId"] is { Type: not JTokenType.Null } given1) message.PlayerId = Json.ReadString(given1);
            if (json["activeOnly"] is { Type: not JTokenType.Null } given2) message.ActiveOnly = Json.ReadBoolean(given2);
            if (json["pageSize"] is { Type: not JTokenType.Null } given3) message.PageSize = Json.ReadInteger(given3);
            if (json["pageToken"] is { Type: not JTokenType.Null } given4) message.PageToken = Json.ReadString(given4);
            if (json["group"] is { Type: not JTokenType.Null } given5) message.Group = Json.ReadString(given5);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            if (ActiveOnly != false) json["activeOnly"] = Json.Write(ActiveOnly);
            if (PageSize != 0) json["pageSize"] = Json.Write(PageSize);
            if (PageToken != "") json["pageToken"] = Json.Write(PageToken);
            if (Group != "") json["group"] = Json.Write(Group);
            return json;
        }
    }

    public sealed class ListGamesResponse : IMessage
    {
        public List<V1.ListedGame> Games { get; set; } = new();

        /// <summary>
        /// Empty on the last page. It tells nothing of games that the caller may not read.
        /// </summary>
        public string NextPageToken { get; set; } = "";

        public static ListGamesResponse FromJson(JToken json)
        {
            var message = new ListGamesResponse();
            if (json["games"] is { Type: not JTokenType.Null } given1) message.Games = Json.ReadList(given1, V1.ListedGame.FromJson);
            if (json["nextPageToken"] is { Type: not JTokenType.Null } given2) message.NextPageToken = Json.ReadString(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Games.Count > 0) json["games"] = Json.WriteList(Games, item => item.ToJson());
            if (NextPageToken != "") json["nextPageToken"] = Json.Write(NextPageToken);
            return json;
        }
    }

    public sealed class ListedGame : IMessage
    {
        public V1.Game? Game { get; set; }

        public V1.GameState? State { get; set; }

        public V1.Annulment? Annulment { get; set; }

        public static ListedGame FromJson(JToken json)
        {
            var message = new ListedGame();
            if (json["game"] is { Type: not JTokenType.Null } given1) message.Game = V1.Game.FromJson(given1);
            if (json["state"] is { Type: not JTokenType.Null } given2) message.State = V1.GameState.FromJson(given2);
            if (json["annulment"] is { Type: not JTokenType.Null } given3) message.Annulment = V1.Annulment.FromJson(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Game is { } given1) json["game"] = given1.ToJson();
            if (State is { } given2) json["state"] = given2.ToJson();
            if (Annulment is { } given3) json["annulment"] = given3.ToJson();
            return json;
        }
    }

    /// <summary>
    /// No game can be created or changed, and no clock runs.
    /// </summary>
    public sealed class Maintenance : IMessage
    {
        /// <summary>
        /// When it ends by itself. Unset if it lasts until it is lifted.
        /// </summary>
        public DateTimeOffset? Until { get; set; }

        public static Maintenance FromJson(JToken json)
        {
            var message = new Maintenance();
            if (json["until"] is { Type: not JTokenType.Null } given1) message.Until = Json.ReadTime(given1);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Until is { } given1) json["until"] = Json.Write(given1);
            return json;
        }
    }

    public sealed class MakeMoveRequest : IMessage
    {
        public string GameId { get; set; } = "";

        public string PlayerId { get; set; } = "";

        public string RequestId { get; set; } = "";

        public uint? ExpectedVersion { get; set; }

        /// <summary>
        /// From Turn.legal_moves.
        /// </summary>
        public V1.Move? Move { get; set; }

        public uint ExpectedTag { get; set; } = 0;

        public TimeSpan? ThinkTime { get; set; }

        public static MakeMoveRequest FromJson(JToken json)
        {
            var message = new MakeMoveRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["playerId"] is { Type: not JTokenType.Null } given2) message.PlayerId = Json.ReadString(given2);
            if (json["requestId"] is { Type: not JTokenType.Null } given3) message.RequestId = Json.ReadString(given3);
            if (json["expectedVersion"] is { Type: not JTokenType.Null } given4) message.ExpectedVersion = Json.ReadInteger(given4);
            if (json["move"] is { Type: not JTokenType.Null } given5) message.Move = V1.Move.FromJson(given5);
            if (json["expectedTag"] is { Type: not JTokenType.Null } given6) message.ExpectedTag = Json.ReadInteger(given6);
            if (json["thinkTime"] is { Type: not JTokenType.Null } given7) message.ThinkTime = Json.ReadDuration(given7);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            if (RequestId != "") json["requestId"] = Json.Write(RequestId);
            if (ExpectedVersion is { } given4) json["expectedVersion"] = Json.Write(given4);
            if (Move is { } given5) json["move"] = given5.ToJson();
            if (ExpectedTag != 0) json["expectedTag"] = Json.Write(ExpectedTag);
            if (ThinkTime is { } given7) json["thinkTime"] = Json.Write(given7);
            return json;
        }
    }

    public sealed class MakeMoveResponse : IMessage
    {
        public V1.GameState? State { get; set; }

        public List<V1.GameEvent> Events { get; set; } = new();

        public bool Replayed { get; set; } = false;

        public static MakeMoveResponse FromJson(JToken json)
        {
            var message = new MakeMoveResponse();
            if (json["state"] is { Type: not JTokenType.Null } given1) message.State = V1.GameState.FromJson(given1);
            if (json["events"] is { Type: not JTokenType.Null } given2) message.Events = Json.ReadList(given2, V1.GameEvent.FromJson);
            if (json["replayed"] is { Type: not JTokenType.Null } given3) message.Replayed = Json.ReadBoolean(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (State is { } given1) json["state"] = given1.ToJson();
            if (Events.Count > 0) json["events"] = Json.WriteList(Events, item => item.ToJson());
            if (Replayed != false) json["replayed"] = Json.Write(Replayed);
            return json;
        }
    }

    public sealed class MangalaMove : IMessage
    {
        /// <summary>
        /// One of the mover's own pits, 1 to 6.
        /// </summary>
        public uint Pit { get; set; } = 0;

        public static MangalaMove FromJson(JToken json)
        {
            var message = new MangalaMove();
            if (json["pit"] is { Type: not JTokenType.Null } given1) message.Pit = Json.ReadInteger(given1);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Pit != 0) json["pit"] = Json.Write(Pit);
            return json;
        }
    }

    public sealed class MangalaPosition : IMessage
    {
        public V1.MangalaRow? First { get; set; }

        public V1.MangalaRow? Second { get; set; }

        /// <summary>
        /// Unspecified once the game has ended.
        /// </summary>
        public V1.Side ToMove { get; set; } = V1.Side.Unspecified;

        public static MangalaPosition FromJson(JToken json)
        {
            var message = new MangalaPosition();
            if (json["first"] is { Type: not JTokenType.Null } given1) message.First = V1.MangalaRow.FromJson(given1);
            if (json["second"] is { Type: not JTokenType.Null } given2) message.Second = V1.MangalaRow.FromJson(given2);
            if (json["toMove"] is { Type: not JTokenType.Null } given3) message.ToMove = Enums.ReadSide(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (First is { } given1) json["first"] = given1.ToJson();
            if (Second is { } given2) json["second"] = given2.ToJson();
            if (ToMove != V1.Side.Unspecified) json["toMove"] = Enums.Write(ToMove);
            return json;
        }
    }

    public sealed class MangalaRow : IMessage
    {
        /// <summary>
        /// Six counts in sowing order: pit 1 first, then on to pit 6 beside the store.
        /// </summary>
        public List<uint> Pits { get; set; } = new();

        public uint Store { get; set; } = 0;

        public static MangalaRow FromJson(JToken json)
        {
            var message = new MangalaRow();
            if (json["pits"] is { Type: not JTokenType.Null } given1) message.Pits = Json.ReadList(given1, Json.ReadInteger);
            if (json["store"] is { Type: not JTokenType.Null } given2) message.Store = Json.ReadInteger(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Pits.Count > 0) json["pits"] = Json.WriteList(Pits, item => Json.Write(item));
            if (Store != 0) json["store"] = Json.Write(Store);
            return json;
        }
    }

    public sealed class MangalaRules : IMessage
    {
        /// <summary>
        /// Unspecified means LEFTOVER_OWNER.
        /// </summary>
        public V1.Leftover Leftover { get; set; } = V1.Leftover.Unspecified;

        /// <summary>
        /// A set won by more than this many stones is a mars. Unset means 20; 48, the most, turns mars off.
        /// </summary>
        public uint? MarsThreshold { get; set; }

        /// <summary>
        /// Sets in the match, at most 15. Zero means one.
        /// </summary>
        public uint Sets { get; set; } = 0;

        /// <summary>
        /// Play every set, even once the match is decided.
        /// </summary>
        public bool PlayAllSets { get; set; } = false;

        public static MangalaRules FromJson(JToken json)
        {
            var message = new MangalaRules();
            if (json["leftover"] is { Type: not JTokenType.Null } given1) message.Leftover = Enums.ReadLeftover(given1);
            if (json["marsThreshold"] is { Type: not JTokenType.Null } given2) message.MarsThreshold = Json.ReadInteger(given2);
            if (json["sets"] is { Type: not JTokenType.Null } given3) message.Sets = Json.ReadInteger(given3);
            if (json["playAllSets"] is { Type: not JTokenType.Null } given4) message.PlayAllSets = Json.ReadBoolean(given4);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Leftover != V1.Leftover.Unspecified) json["leftover"] = Enums.Write(Leftover);
            if (MarsThreshold is { } given2) json["marsThreshold"] = Json.Write(given2);
            if (Sets != 0) json["sets"] = Json.Write(Sets);
            if (PlayAllSets != false) json["playAllSets"] = Json.Write(PlayAllSets);
            return json;
        }
    }

    /// <summary>
    /// A finished set.
    /// </summary>
    public sealed class MangalaSet : IMessage
    {
        /// <summary>
        /// The stores, leftover stones included.
        /// </summary>
        public uint FirstStones { get; set; } = 0;

        public uint SecondStones { get; set; } = 0;

        /// <summary>
        /// Unspecified for a draw.
        /// </summary>
        public V1.Side Winner { get; set; } = V1.Side.Unspecified;

        public bool Mars { get; set; } = false;

        /// <summary>
        /// The loser's time ran out. The stores are as they stood, without leftovers.
        /// </summary>
        public bool LostOnTime { get; set; } = false;

        public static MangalaSet FromJson(JToken json)
        {
            var message = new MangalaSet();
            if (json["firstStones"] is { Type: not JTokenType.Null } given1) message.FirstStones = Json.ReadInteger(given1);
            if (json["secondStones"] is { Type: not JTokenType.Null } given2) message.SecondStones = Json.ReadInteger(given2);
            if (json["winner"] is { Type: not JTokenType.Null } given3) message.Winner = Enums.ReadSide(given3);
            if (json["mars"] is { Type: not JTokenType.Null } given4) message.Mars = Json.ReadBoolean(given4);
            if (json["lostOnTime"] is { Type: not JTokenType.Null } given5) message.LostOnTime = Json.ReadBoolean(given5);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (FirstStones != 0) json["firstStones"] = Json.Write(FirstStones);
            if (SecondStones != 0) json["secondStones"] = Json.Write(SecondStones);
            if (Winner != V1.Side.Unspecified) json["winner"] = Enums.Write(Winner);
            if (Mars != false) json["mars"] = Json.Write(Mars);
            if (LostOnTime != false) json["lostOnTime"] = Json.Write(LostOnTime);
            return json;
        }
    }

    /// <summary>
    /// How a game of Mangala starts. The empty message is one standard set.
    /// </summary>
    public sealed class MangalaSetup : IMessage
    {
        public V1.MangalaRules? Rules { get; set; }

        /// <summary>
        /// Unset means four stones in every pit. Only for an unrated game of one set.
        /// </summary>
        public V1.MangalaPosition? Start { get; set; }

        /// <summary>
        /// The service plays the first few moves of each set, by an opening drawn at random from those that are
        /// proven level. Sets 1 and 2 share one, with sides exchanged, as do 3 and 4. Not with `start`.
        /// </summary>
        public bool BalancedOpenings { get; set; } = false;

        public static MangalaSetup FromJson(JToken json)
        {
            var message = new MangalaSetup();
            if (json["rules"] is { Type: not JTokenType.Null } given1) message.Rules = V1.MangalaRules.FromJson(given1);
            if (json["start"] is { Type: not JTokenType.Null } given2) message.Start = V1.MangalaPosition.FromJson(given2);
            if (json["balancedOpenings"] is { Type: not JTokenType.Null } given3) message.BalancedOpenings = Json.ReadBoolean(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Rules is { } given1) json["rules"] = given1.ToJson();
            if (Start is { } given2) json["start"] = given2.ToJson();
            if (BalancedOpenings != false) json["balancedOpenings"] = Json.Write(BalancedOpenings);
            return json;
        }
    }

    public sealed class MangalaState : IMessage
    {
        /// <summary>
        /// The rules in force, with defaults filled in.
        /// </summary>
        public V1.MangalaRules? Rules { get; set; }

        public V1.MangalaPosition? Position { get; set; }

        /// <summary>
        /// Unset at the start of a set.
        /// </summary>
        public V1.Pit? LastPlayed { get; set; }

        /// <summary>
        /// The opponent's pit that the latest move captured. Unset if it captured nothing.
        /// </summary>
        public V1.Pit? LastEmptied { get; set; }

        public List<V1.MangalaSet> FinishedSets { get; set; } = new();

        public static MangalaState FromJson(JToken json)
        {
            var message = new MangalaState();
            if (json["rules"] is { Type: not JTokenType.Null } given1) message.Rules = V1.MangalaRules.FromJson(given1);
            if (json["position"] is { Type: not JTokenType.Null } given2) message.Position = V1.MangalaPosition.FromJson(given2);
            if (json["lastPlayed"] is { Type: not JTokenType.Null } given3) message.LastPlayed = V1.Pit.FromJson(given3);
            if (json["lastEmptied"] is { Type: not JTokenType.Null } given4) message.LastEmptied = V1.Pit.FromJson(given4);
            if (json["finishedSets"] is { Type: not JTokenType.Null } given5) message.FinishedSets = Json.ReadList(given5, V1.MangalaSet.FromJson);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Rules is { } given1) json["rules"] = given1.ToJson();
            if (Position is { } given2) json["position"] = given2.ToJson();
            if (LastPlayed is { } given3) json["lastPlayed"] = given3.ToJson();
            if (LastEmptied is { } given4) json["lastEmptied"] = given4.ToJson();
            if (FinishedSets.Count > 0) json["finishedSets"] = Json.WriteList(FinishedSets, item => item.ToJson());
            return json;
        }
    }

    public sealed class Move : IMessage
    {
        public V1.MangalaMove? Mangala { get; set; }

        public V1.KosMove? Kos { get; set; }

        public V1.Waive? Waive { get; set; }

        public enum KindOneofCase { None, Mangala, Kos, Waive }

        public KindOneofCase KindCase =>
            Mangala != null ? KindOneofCase.Mangala :
            Kos != null ? KindOneofCase.Kos :
            Waive != null ? KindOneofCase.Waive :
            KindOneofCase.None;

        public static Move FromJson(JToken json)
        {
            var message = new Move();
            if (json["mangala"] is { Type: not JTokenType.Null } given1) message.Mangala = V1.MangalaMove.FromJson(given1);
            if (json["kos"] is { Type: not JTokenType.Null } given2) message.Kos = V1.KosMove.FromJson(given2);
            if (json["waive"] is { Type: not JTokenType.Null } given3) message.Waive = V1.Waive.FromJson(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Mangala is { } given1) json["mangala"] = given1.ToJson();
            if (Kos is { } given2) json["kos"] = given2.ToJson();
            if (Waive is { } given3) json["waive"] = given3.ToJson();
            return json;
        }
    }

    /// <summary>
    /// Feeds NotificationService for this game.
    /// </summary>
    public sealed class NotificationRules : IMessage
    {
        /// <summary>
        /// How long news waits, so that a player who acts or returns meanwhile is not disturbed.
        /// At most a day. Unset means 2 seconds.
        /// </summary>
        public TimeSpan? Delay { get; set; }

        /// <summary>
        /// Also warn, without the delay, when this much time is left: once a turn, and again if its deadline is
        /// moved. From 100 ms to 14 days, and it needs a clock. Unset means never.
        /// </summary>
        public TimeSpan? TimeLow { get; set; }

        public static NotificationRules FromJson(JToken json)
        {
            var message = new NotificationRules();
            if (json["delay"] is { Type: not JTokenType.Null } given1) message.Delay = Json.ReadDuration(given1);
            if (json["timeLow"] is { Type: not JTokenType.Null } given2) message.TimeLow = Json.ReadDuration(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Delay is { } given1) json["delay"] = Json.Write(given1);
            if (TimeLow is { } given2) json["timeLow"] = Json.Write(given2);
            return json;
        }
    }

    public sealed class OfferDrawRequest : IMessage
    {
        public string GameId { get; set; } = "";

        public string PlayerId { get; set; } = "";

        public string RequestId { get; set; } = "";

        public static OfferDrawRequest FromJson(JToken json)
        {
            var message = new OfferDrawRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["playerId"] is { Type: not JTokenType.Null } given2) message.PlayerId = Json.ReadString(given2);
            if (json["requestId"] is { Type: not JTokenType.Null } given3) message.RequestId = Json.ReadString(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            if (RequestId != "") json["requestId"] = Json.Write(RequestId);
            return json;
        }
    }

    public sealed class OfferDrawResponse : IMessage
    {
        public V1.GameState? State { get; set; }

        public List<V1.GameEvent> Events { get; set; } = new();

        public bool Replayed { get; set; } = false;

        public static OfferDrawResponse FromJson(JToken json)
        {
            var message = new OfferDrawResponse();
            if (json["state"] is { Type: not JTokenType.Null } given1) message.State = V1.GameState.FromJson(given1);
            if (json["events"] is { Type: not JTokenType.Null } given2) message.Events = Json.ReadList(given2, V1.GameEvent.FromJson);
            if (json["replayed"] is { Type: not JTokenType.Null } given3) message.Replayed = Json.ReadBoolean(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (State is { } given1) json["state"] = given1.ToJson();
            if (Events.Count > 0) json["events"] = Json.WriteList(Events, item => item.ToJson());
            if (Replayed != false) json["replayed"] = Json.Write(Replayed);
            return json;
        }
    }

    public sealed class Outcome : IMessage
    {
        public V1.Verdict Verdict { get; set; } = V1.Verdict.Unspecified;

        public V1.EndReason Reason { get; set; } = V1.EndReason.Unspecified;

        /// <summary>
        /// A win is 1, a mars 2 and a draw a half, summed over sets. A void game scores nothing.
        /// </summary>
        public double FirstPoints { get; set; } = 0;

        public double SecondPoints { get; set; } = 0;

        /// <summary>
        /// The winner won at least one set by mars, or was awarded one.
        /// </summary>
        public bool Mars { get; set; } = false;

        /// <summary>
        /// The seat that resigned, forfeited, walked away, aborted or did not show. Otherwise zero.
        /// </summary>
        public uint Seat { get; set; } = 0;

        public DateTimeOffset? EndTime { get; set; }

        /// <summary>
        /// Kös only: the seed, with which anyone can check the throws.
        /// </summary>
        public byte[] Seed { get; set; } = Array.Empty<byte>();

        public static Outcome FromJson(JToken json)
        {
            var message = new Outcome();
            if (json["verdict"] is { Type: not JTokenType.Null } given1) message.Verdict = Enums.ReadVerdict(given1);
            if (json["reason"] is { Type: not JTokenType.Null } given2) message.Reason = Enums.ReadEndReason(given2);
            if (json["firstPoints"] is { Type: not JTokenType.Null } given3) message.FirstPoints = Json.ReadDouble(given3);
            if (json["secondPoints"] is { Type: not JTokenType.Null } given4) message.SecondPoints = Json.ReadDouble(given4);
            if (json["mars"] is { Type: not JTokenType.Null } given5) message.Mars = Json.ReadBoolean(given5);
            if (json["seat"] is { Type: not JTokenType.Null } given6) message.Seat = Json.ReadInteger(given6);
            if (json["endTime"] is { Type: not JTokenType.Null } given7) message.EndTime = Json.ReadTime(given7);
            if (json["seed"] is { Type: not JTokenType.Null } given8) message.Seed = Json.ReadBytes(given8);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Verdict != V1.Verdict.Unspecified) json["verdict"] = Enums.Write(Verdict);
            if (Reason != V1.EndReason.Unspecified) json["reason"] = Enums.Write(Reason);
            if (FirstPoints != 0) json["firstPoints"] = Json.Write(FirstPoints);
            if (SecondPoints != 0) json["secondPoints"] = Json.Write(SecondPoints);
            if (Mars != false) json["mars"] = Json.Write(Mars);
            if (Seat != 0) json["seat"] = Json.Write(Seat);
            if (EndTime is { } given7) json["endTime"] = Json.Write(given7);
            if (Seed.Length > 0) json["seed"] = Json.Write(Seed);
            return json;
        }
    }

    public sealed class Pit : IMessage
    {
        public V1.Side Side { get; set; } = V1.Side.Unspecified;

        /// <summary>
        /// 1 to 6. In PitSown.drops, 7 is the side's store.
        /// </summary>
        public uint Number { get; set; } = 0;

        public static Pit FromJson(JToken json)
        {
            var message = new Pit();
            if (json["side"] is { Type: not JTokenType.Null } given1) message.Side = Enums.ReadSide(given1);
            if (json["number"] is { Type: not JTokenType.Null } given2) message.Number = Json.ReadInteger(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Side != V1.Side.Unspecified) json["side"] = Enums.Write(Side);
            if (Number != 0) json["number"] = Json.Write(Number);
            return json;
        }
    }

    /// <summary>
    /// A Mangala move, with what a client needs to animate it.
    /// </summary>
    public sealed class PitSown : IMessage
    {
        public V1.Pit? Pit { get; set; }

        /// <summary>
        /// Where each stone that left the pit fell, in order.
        /// </summary>
        public List<V1.Pit> Drops { get; set; } = new();

        public V1.SowEffect Effect { get; set; } = V1.SowEffect.Unspecified;

        /// <summary>
        /// Stones that a capture put into the mover's store.
        /// </summary>
        public uint Captured { get; set; } = 0;

        /// <summary>
        /// The pits that the capture emptied, the opponent's first.
        /// </summary>
        public List<V1.Pit> CapturedFrom { get; set; } = new();

        public static PitSown FromJson(JToken json)
        {
            var message = new PitSown();
            if (json["pit"] is { Type: not JTokenType.Null } given1) message.Pit = V1.Pit.FromJson(given1);
            if (json["drops"] is { Type: not JTokenType.Null } given2) message.Drops = Json.ReadList(given2, V1.Pit.FromJson);
            if (json["effect"] is { Type: not JTokenType.Null } given3) message.Effect = Enums.ReadSowEffect(given3);
            if (json["captured"] is { Type: not JTokenType.Null } given4) message.Captured = Json.ReadInteger(given4);
            if (json["capturedFrom"] is { Type: not JTokenType.Null } given5) message.CapturedFrom = Json.ReadList(given5, V1.Pit.FromJson);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Pit is { } given1) json["pit"] = given1.ToJson();
            if (Drops.Count > 0) json["drops"] = Json.WriteList(Drops, item => item.ToJson());
            if (Effect != V1.SowEffect.Unspecified) json["effect"] = Enums.Write(Effect);
            if (Captured != 0) json["captured"] = Json.Write(Captured);
            if (CapturedFrom.Count > 0) json["capturedFrom"] = Json.WriteList(CapturedFrom, item => item.ToJson());
            return json;
        }
    }

    /// <summary>
    /// The first request is `watch`, and no later one is. The others may leave out game_id and player_id,
    /// and may name no other. One with no field set is a heartbeat, and gets no answer.
    /// Requests are taken in order, and each counts toward the player's limit of calls.
    /// </summary>
    public sealed class PlayGameRequest : IMessage
    {
        public V1.WatchGameRequest? Watch { get; set; }

        public V1.ThrowSticksRequest? ThrowSticks { get; set; }

        public V1.MakeMoveRequest? MakeMove { get; set; }

        public V1.ResignRequest? Resign { get; set; }

        public V1.OfferDrawRequest? OfferDraw { get; set; }

        public V1.AnswerDrawRequest? AnswerDraw { get; set; }

        public V1.AbortGameRequest? AbortGame { get; set; }

        public V1.SendSignalRequest? SendSignal { get; set; }

        public enum KindOneofCase { None, Watch, ThrowSticks, MakeMove, Resign, OfferDraw, AnswerDraw, AbortGame, SendSignal }

        public KindOneofCase KindCase =>
            Watch != null ? KindOneofCase.Watch :
            ThrowSticks != null ? KindOneofCase.ThrowSticks :
            MakeMove != null ? KindOneofCase.MakeMove :
            Resign != null ? KindOneofCase.Resign :
            OfferDraw != null ? KindOneofCase.OfferDraw :
            AnswerDraw != null ? KindOneofCase.AnswerDraw :
            AbortGame != null ? KindOneofCase.AbortGame :
            SendSignal != null ? KindOneofCase.SendSignal :
            KindOneofCase.None;

        public static PlayGameRequest FromJson(JToken json)
        {
            var message = new PlayGameRequest();
            if (json["watch"] is { Type: not JTokenType.Null } given1) message.Watch = V1.WatchGameRequest.FromJson(given1);
            if (json["throwSticks"] is { Type: not JTokenType.Null } given2) message.ThrowSticks = V1.ThrowSticksRequest.FromJson(given2);
            if (json["makeMove"] is { Type: not JTokenType.Null } given3) message.MakeMove = V1.MakeMoveRequest.FromJson(given3);
            if (json["resign"] is { Type: not JTokenType.Null } given4) message.Resign = V1.ResignRequest.FromJson(given4);
            if (json["offerDraw"] is { Type: not JTokenType.Null } given5) message.OfferDraw = V1.OfferDrawRequest.FromJson(given5);
            if (json["answerDraw"] is { Type: not JTokenType.Null } given6) message.AnswerDraw = V1.AnswerDrawRequest.FromJson(given6);
            if (json["abortGame"] is { Type: not JTokenType.Null } given7) message.AbortGame = V1.AbortGameRequest.FromJson(given7);
            if (json["sendSignal"] is { Type: not JTokenType.Null } given8) message.SendSignal = V1.SendSignalRequest.FromJson(given8);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Watch is { } given1) json["watch"] = given1.ToJson();
            if (ThrowSticks is { } given2) json["throwSticks"] = given2.ToJson();
            if (MakeMove is { } given3) json["makeMove"] = given3.ToJson();
            if (Resign is { } given4) json["resign"] = given4.ToJson();
            if (OfferDraw is { } given5) json["offerDraw"] = given5.ToJson();
            if (AnswerDraw is { } given6) json["answerDraw"] = given6.ToJson();
            if (AbortGame is { } given7) json["abortGame"] = given7.ToJson();
            if (SendSignal is { } given8) json["sendSignal"] = given8.ToJson();
            return json;
        }
    }

    /// <summary>
    /// The stream goes on and ends as WatchGame's does, and answers each request that it took before it ends with OK.
    /// After a failure, a request without an answer may have taken effect: send it again, on a new stream or as a call.
    /// </summary>
    public sealed class PlayGameResponse : IMessage
    {
        /// <summary>
        /// Unset in a message that has only answers.
        /// </summary>
        public V1.WatchGameResponse? Update { get; set; }

        /// <summary>
        /// One for each request after `watch`, in order. It comes with the request's events or after them.
        /// </summary>
        public List<V1.Answer> Answers { get; set; } = new();

        public static PlayGameResponse FromJson(JToken json)
        {
            var message = new PlayGameResponse();
            if (json["update"] is { Type: not JTokenType.Null } given1) message.Update = V1.WatchGameResponse.FromJson(given1);
            if (json["answers"] is { Type: not JTokenType.Null } given2) message.Answers = Json.ReadList(given2, V1.Answer.FromJson);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Update is { } given1) json["update"] = given1.ToJson();
            if (Answers.Count > 0) json["answers"] = Json.WriteList(Answers, item => item.ToJson());
            return json;
        }
    }

    /// <summary>
    /// Only in a running game that tracks it. It is not part of the log.
    /// </summary>
    public sealed class Presence : IMessage
    {
        /// <summary>
        /// The players who are away. Bots never are.
        /// </summary>
        public List<V1.Absence> Absent { get; set; } = new();

        public static Presence FromJson(JToken json)
        {
            var message = new Presence();
            if (json["absent"] is { Type: not JTokenType.Null } given1) message.Absent = Json.ReadList(given1, V1.Absence.FromJson);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Absent.Count > 0) json["absent"] = Json.WriteList(Absent, item => item.ToJson());
            return json;
        }
    }

    /// <summary>
    /// A player is present while they hold a WatchGame or PlayGame stream on the game, on any replica. They turn
    /// absent within a second of closing their last one. One that the service ended counts as open for 5 more seconds,
    /// so that they can come back. One whose replica died or froze counts for 10 to 15, or until its client must
    /// have noticed if that is longer: three of that stream's heartbeats, and 5 seconds.
    /// </summary>
    public sealed class PresenceRules : IMessage
    {
        /// <summary>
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
        /// </summary>
        public TimeSpan? AbsenceLimit { get; set; }

        /// <summary>
        /// Past the limit, this bot plays the seat instead, until the player is present again, or throws or moves.
        /// In team Kös it also takes over for good from a player who resigns while their partner plays on.
        /// A player who takes a turn back has the time that they had left in it. At an empty table
        /// no stand-in comes or plays, if the game has an absence_limit.
        /// </summary>
        public V1.BotLevel StandIn { get; set; } = V1.BotLevel.Unspecified;

        public static PresenceRules FromJson(JToken json)
        {
            var message = new PresenceRules();
            if (json["absenceLimit"] is { Type: not JTokenType.Null } given1) message.AbsenceLimit = Json.ReadDuration(given1);
            if (json["standIn"] is { Type: not JTokenType.Null } given2) message.StandIn = Enums.ReadBotLevel(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (AbsenceLimit is { } given1) json["absenceLimit"] = Json.Write(given1);
            if (StandIn != V1.BotLevel.Unspecified) json["standIn"] = Enums.Write(StandIn);
            return json;
        }
    }

    public sealed class ResignRequest : IMessage
    {
        public string GameId { get; set; } = "";

        public string PlayerId { get; set; } = "";

        public string RequestId { get; set; } = "";

        public static ResignRequest FromJson(JToken json)
        {
            var message = new ResignRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["playerId"] is { Type: not JTokenType.Null } given2) message.PlayerId = Json.ReadString(given2);
            if (json["requestId"] is { Type: not JTokenType.Null } given3) message.RequestId = Json.ReadString(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            if (RequestId != "") json["requestId"] = Json.Write(RequestId);
            return json;
        }
    }

    public sealed class ResignResponse : IMessage
    {
        public V1.GameState? State { get; set; }

        public List<V1.GameEvent> Events { get; set; } = new();

        public bool Replayed { get; set; } = false;

        public static ResignResponse FromJson(JToken json)
        {
            var message = new ResignResponse();
            if (json["state"] is { Type: not JTokenType.Null } given1) message.State = V1.GameState.FromJson(given1);
            if (json["events"] is { Type: not JTokenType.Null } given2) message.Events = Json.ReadList(given2, V1.GameEvent.FromJson);
            if (json["replayed"] is { Type: not JTokenType.Null } given3) message.Replayed = Json.ReadBoolean(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (State is { } given1) json["state"] = given1.ToJson();
            if (Events.Count > 0) json["events"] = Json.WriteList(Events, item => item.ToJson());
            if (Replayed != false) json["replayed"] = Json.Write(Replayed);
            return json;
        }
    }

    public sealed class ReviewGameRequest : IMessage
    {
        public string GameId { get; set; } = "";

        public static ReviewGameRequest FromJson(JToken json)
        {
            var message = new ReviewGameRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            return json;
        }
    }

    /// <summary>
    /// The first message comes at once. One with neither field is a heartbeat.
    /// </summary>
    public sealed class ReviewGameResponse : IMessage
    {
        public List<V1.ReviewedMove> Moves { get; set; } = new();

        /// <summary>
        /// On the last message only. Seat 1 first.
        /// </summary>
        public List<V1.SeatReview> Seats { get; set; } = new();

        public static ReviewGameResponse FromJson(JToken json)
        {
            var message = new ReviewGameResponse();
            if (json["moves"] is { Type: not JTokenType.Null } given1) message.Moves = Json.ReadList(given1, V1.ReviewedMove.FromJson);
            if (json["seats"] is { Type: not JTokenType.Null } given2) message.Seats = Json.ReadList(given2, V1.SeatReview.FromJson);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Moves.Count > 0) json["moves"] = Json.WriteList(Moves, item => item.ToJson());
            if (Seats.Count > 0) json["seats"] = Json.WriteList(Seats, item => item.ToJson());
            return json;
        }
    }

    /// <summary>
    /// A move that had an alternative.
    /// </summary>
    public sealed class ReviewedMove : IMessage
    {
        /// <summary>
        /// Of its event.
        /// </summary>
        public uint Version { get; set; } = 0;

        public uint Seat { get; set; } = 0;

        public V1.ScoredMove? Played { get; set; }

        public V1.ScoredMove? Best { get; set; }

        /// <summary>
        /// From the position's arising to the move, less its lag.
        /// </summary>
        public TimeSpan? ThinkTime { get; set; }

        /// <summary>
        /// None of the moves that look best two moves ahead is a best one.
        /// </summary>
        public bool Hard { get; set; } = false;

        public static ReviewedMove FromJson(JToken json)
        {
            var message = new ReviewedMove();
            if (json["version"] is { Type: not JTokenType.Null } given1) message.Version = Json.ReadInteger(given1);
            if (json["seat"] is { Type: not JTokenType.Null } given2) message.Seat = Json.ReadInteger(given2);
            if (json["played"] is { Type: not JTokenType.Null } given3) message.Played = V1.ScoredMove.FromJson(given3);
            if (json["best"] is { Type: not JTokenType.Null } given4) message.Best = V1.ScoredMove.FromJson(given4);
            if (json["thinkTime"] is { Type: not JTokenType.Null } given5) message.ThinkTime = Json.ReadDuration(given5);
            if (json["hard"] is { Type: not JTokenType.Null } given6) message.Hard = Json.ReadBoolean(given6);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Version != 0) json["version"] = Json.Write(Version);
            if (Seat != 0) json["seat"] = Json.Write(Seat);
            if (Played is { } given3) json["played"] = given3.ToJson();
            if (Best is { } given4) json["best"] = given4.ToJson();
            if (ThinkTime is { } given5) json["thinkTime"] = Json.Write(given5);
            if (Hard != false) json["hard"] = Json.Write(Hard);
            return json;
        }
    }

    /// <summary>
    /// The turn ended with rights unused.
    /// </summary>
    public sealed class RightsWaived : IMessage
    {
        public List<uint> Rights { get; set; } = new();

        /// <summary>
        /// None of them could be used.
        /// </summary>
        public bool Forced { get; set; } = false;

        public static RightsWaived FromJson(JToken json)
        {
            var message = new RightsWaived();
            if (json["rights"] is { Type: not JTokenType.Null } given1) message.Rights = Json.ReadList(given1, Json.ReadInteger);
            if (json["forced"] is { Type: not JTokenType.Null } given2) message.Forced = Json.ReadBoolean(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Rights.Count > 0) json["rights"] = Json.WriteList(Rights, item => Json.Write(item));
            if (Forced != false) json["forced"] = Json.Write(Forced);
            return json;
        }
    }

    public sealed class ScoredMove : IMessage
    {
        public V1.Move? Move { get; set; }

        /// <summary>
        /// The mover's expected lead: in stones at the end of the set, or in ers.
        /// </summary>
        public double Score { get; set; } = 0;

        /// <summary>
        /// The score is proven under best play, not estimated.
        /// </summary>
        public bool Exact { get; set; } = false;

        public static ScoredMove FromJson(JToken json)
        {
            var message = new ScoredMove();
            if (json["move"] is { Type: not JTokenType.Null } given1) message.Move = V1.Move.FromJson(given1);
            if (json["score"] is { Type: not JTokenType.Null } given2) message.Score = Json.ReadDouble(given2);
            if (json["exact"] is { Type: not JTokenType.Null } given3) message.Exact = Json.ReadBoolean(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Move is { } given1) json["move"] = given1.ToJson();
            if (Score != 0) json["score"] = Json.Write(Score);
            if (Exact != false) json["exact"] = Json.Write(Exact);
            return json;
        }
    }

    public sealed class Seat : IMessage
    {
        /// <summary>
        /// 1 to 128 bytes without control characters, compared exactly.
        /// </summary>
        public string? PlayerId { get; set; }

        public V1.BotLevel? Bot { get; set; }

        public enum OccupantOneofCase { None, PlayerId, Bot }

        public OccupantOneofCase OccupantCase =>
            PlayerId != null ? OccupantOneofCase.PlayerId :
            Bot != null ? OccupantOneofCase.Bot :
            OccupantOneofCase.None;

        public static Seat FromJson(JToken json)
        {
            var message = new Seat();
            if (json["playerId"] is { Type: not JTokenType.Null } given1) message.PlayerId = Json.ReadString(given1);
            if (json["bot"] is { Type: not JTokenType.Null } given2) message.Bot = Enums.ReadBotLevel(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (PlayerId is { } given1) json["playerId"] = Json.Write(given1);
            if (Bot is { } given2) json["bot"] = Enums.Write(given2);
            return json;
        }
    }

    /// <summary>
    /// The event's seat has a new occupant, or a stand-in has taken it or given it back.
    /// </summary>
    public sealed class SeatChanged : IMessage
    {
        public V1.Seat? Occupant { get; set; }

        public V1.BotLevel StandIn { get; set; } = V1.BotLevel.Unspecified;

        public static SeatChanged FromJson(JToken json)
        {
            var message = new SeatChanged();
            if (json["occupant"] is { Type: not JTokenType.Null } given1) message.Occupant = V1.Seat.FromJson(given1);
            if (json["standIn"] is { Type: not JTokenType.Null } given2) message.StandIn = Enums.ReadBotLevel(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Occupant is { } given1) json["occupant"] = given1.ToJson();
            if (StandIn != V1.BotLevel.Unspecified) json["standIn"] = Enums.Write(StandIn);
            return json;
        }
    }

    /// <summary>
    /// Counts only the choices that the seat's occupant made, not the clock's or a stand-in's.
    /// </summary>
    public sealed class SeatReview : IMessage
    {
        public uint Choices { get; set; } = 0;

        /// <summary>
        /// Those that scored as well as the best.
        /// </summary>
        public uint BestChoices { get; set; } = 0;

        public double MeanLoss { get; set; } = 0;

        /// <summary>
        /// The same two counts over the hard choices alone.
        /// </summary>
        public uint HardChoices { get; set; } = 0;

        public uint BestHardChoices { get; set; } = 0;

        public static SeatReview FromJson(JToken json)
        {
            var message = new SeatReview();
            if (json["choices"] is { Type: not JTokenType.Null } given1) message.Choices = Json.ReadInteger(given1);
            if (json["bestChoices"] is { Type: not JTokenType.Null } given2) message.BestChoices = Json.ReadInteger(given2);
            if (json["meanLoss"] is { Type: not JTokenType.Null } given3) message.MeanLoss = Json.ReadDouble(given3);
            if (json["hardChoices"] is { Type: not JTokenType.Null } given4) message.HardChoices = Json.ReadInteger(given4);
            if (json["bestHardChoices"] is { Type: not JTokenType.Null } given5) message.BestHardChoices = Json.ReadInteger(given5);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Choices != 0) json["choices"] = Json.Write(Choices);
            if (BestChoices != 0) json["bestChoices"] = Json.Write(BestChoices);
            if (MeanLoss != 0) json["meanLoss"] = Json.Write(MeanLoss);
            if (HardChoices != 0) json["hardChoices"] = Json.Write(HardChoices);
            if (BestHardChoices != 0) json["bestHardChoices"] = Json.Write(BestHardChoices);
            return json;
        }
    }

    public sealed class SeatState : IMessage
    {
        public V1.Seat? Occupant { get; set; }

        /// <summary>
        /// The bot that is playing for the occupant, if any.
        /// </summary>
        public V1.BotLevel StandIn { get; set; } = V1.BotLevel.Unspecified;

        /// <summary>
        /// The bank as the current turn began or resumed, with any adjustment since. Unset without one.
        /// </summary>
        public TimeSpan? Bank { get; set; }

        /// <summary>
        /// The seat's timeouts in the whole game, and the turns that a stand-in played in it.
        /// </summary>
        public uint Timeouts { get; set; } = 0;

        public uint StandInTurns { get; set; } = 0;

        /// <summary>
        /// The turns in which an occupant threw or moved for themselves.
        /// </summary>
        public uint OwnTurns { get; set; } = 0;

        public static SeatState FromJson(JToken json)
        {
            var message = new SeatState();
            if (json["occupant"] is { Type: not JTokenType.Null } given1) message.Occupant = V1.Seat.FromJson(given1);
            if (json["standIn"] is { Type: not JTokenType.Null } given2) message.StandIn = Enums.ReadBotLevel(given2);
            if (json["bank"] is { Type: not JTokenType.Null } given3) message.Bank = Json.ReadDuration(given3);
            if (json["timeouts"] is { Type: not JTokenType.Null } given4) message.Timeouts = Json.ReadInteger(given4);
            if (json["standInTurns"] is { Type: not JTokenType.Null } given5) message.StandInTurns = Json.ReadInteger(given5);
            if (json["ownTurns"] is { Type: not JTokenType.Null } given6) message.OwnTurns = Json.ReadInteger(given6);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Occupant is { } given1) json["occupant"] = given1.ToJson();
            if (StandIn != V1.BotLevel.Unspecified) json["standIn"] = Enums.Write(StandIn);
            if (Bank is { } given3) json["bank"] = Json.Write(given3);
            if (Timeouts != 0) json["timeouts"] = Json.Write(Timeouts);
            if (StandInTurns != 0) json["standInTurns"] = Json.Write(StandInTurns);
            if (OwnTurns != 0) json["ownTurns"] = Json.Write(OwnTurns);
            return json;
        }
    }

    public sealed class SendSignalRequest : IMessage
    {
        public string GameId { get; set; } = "";

        public string PlayerId { get; set; } = "";

        /// <summary>
        /// Its meaning is the app's. From 1 to 65535.
        /// </summary>
        public uint Code { get; set; } = 0;

        public static SendSignalRequest FromJson(JToken json)
        {
            var message = new SendSignalRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["playerId"] is { Type: not JTokenType.Null } given2) message.PlayerId = Json.ReadString(given2);
            if (json["code"] is { Type: not JTokenType.Null } given3) message.Code = Json.ReadInteger(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            if (Code != 0) json["code"] = Json.Write(Code);
            return json;
        }
    }

    public sealed class SendSignalResponse : IMessage
    {
        public static SendSignalResponse FromJson(JToken json)
        {
            var message = new SendSignalResponse();
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            return json;
        }
    }

    /// <summary>
    /// One of a game's two sides. Odd seats play the first side, even seats the second.
    /// </summary>
    public enum Side
    {
        Unspecified = 0,
        First = 1,
        Second = 2,
    }

    public sealed class Signal : IMessage
    {
        public uint Seat { get; set; } = 0;

        public uint Code { get; set; } = 0;

        public static Signal FromJson(JToken json)
        {
            var message = new Signal();
            if (json["seat"] is { Type: not JTokenType.Null } given1) message.Seat = Json.ReadInteger(given1);
            if (json["code"] is { Type: not JTokenType.Null } given2) message.Code = Json.ReadInteger(given2);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Seat != 0) json["seat"] = Json.Write(Seat);
            if (Code != 0) json["code"] = Json.Write(Code);
            return json;
        }
    }

    /// <summary>
    /// What the last stone did.
    /// </summary>
    public enum SowEffect
    {
        Unspecified = 0,
        None = 1,
        ExtraTurn = 2,
        EvenCapture = 3,
        OppositeCapture = 4,
    }

    /// <summary>
    /// One throw. Its sticks are the low four bits of the first byte of
    /// HMAC-SHA256(key = seed, message = index as 8 big-endian bytes, then entropy):
    /// stick i is open if bit i is set.
    /// </summary>
    public sealed class SticksThrown : IMessage
    {
        /// <summary>
        /// Four entries.
        /// </summary>
        public List<bool> Open { get; set; } = new();

        public V1.Throw Result { get; set; } = V1.Throw.Unspecified;

        public bool ExtraThrow { get; set; } = false;

        /// <summary>
        /// Throws made in this game before this one.
        /// </summary>
        public uint Index { get; set; } = 0;

        /// <summary>
        /// The seat's entropy, if it has sent any.
        /// </summary>
        public byte[] Entropy { get; set; } = Array.Empty<byte>();

        public static SticksThrown FromJson(JToken json)
        {
            var message = new SticksThrown();
            if (json["open"] is { Type: not JTokenType.Null } given1) message.Open = Json.ReadList(given1, Json.ReadBoolean);
            if (json["result"] is { Type: not JTokenType.Null } given2) message.Result = Enums.ReadThrow(given2);
            if (json["extraThrow"] is { Type: not JTokenType.Null } given3) message.ExtraThrow = Json.ReadBoolean(given3);
            if (json["index"] is { Type: not JTokenType.Null } given4) message.Index = Json.ReadInteger(given4);
            if (json["entropy"] is { Type: not JTokenType.Null } given5) message.Entropy = Json.ReadBytes(given5);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Open.Count > 0) json["open"] = Json.WriteList(Open, item => Json.Write(item));
            if (Result != V1.Throw.Unspecified) json["result"] = Enums.Write(Result);
            if (ExtraThrow != false) json["extraThrow"] = Json.Write(ExtraThrow);
            if (Index != 0) json["index"] = Json.Write(Index);
            if (Entropy.Length > 0) json["entropy"] = Json.Write(Entropy);
            return json;
        }
    }

    /// <summary>
    /// A throw, named by how many sticks fall open. The number is its steps.
    /// </summary>
    public enum Throw
    {
        Unspecified = 0,
        Kos = 1,
        Ikilinc = 2,
        Uculunc = 3,
        AkDort = 4,
        Alti = 6,
    }

    public sealed class ThrowSticksRequest : IMessage
    {
        public string GameId { get; set; } = "";

        public string PlayerId { get; set; } = "";

        public string RequestId { get; set; } = "";

        public uint? ExpectedVersion { get; set; }

        /// <summary>
        /// Up to 32 bytes of the player's own, so that the service cannot have picked a seed against
        /// them. The first non-empty value that a seat sends goes into all of its throws from then on.
        /// Later ones are ignored, or whoever learnt the seed could choose each throw.
        /// </summary>
        public byte[] Entropy { get; set; } = Array.Empty<byte>();

        public uint ExpectedTag { get; set; } = 0;

        public TimeSpan? ThinkTime { get; set; }

        public static ThrowSticksRequest FromJson(JToken json)
        {
            var message = new ThrowSticksRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["playerId"] is { Type: not JTokenType.Null } given2) message.PlayerId = Json.ReadString(given2);
            if (json["requestId"] is { Type: not JTokenType.Null } given3) message.RequestId = Json.ReadString(given3);
            if (json["expectedVersion"] is { Type: not JTokenType.Null } given4) message.ExpectedVersion = Json.ReadInteger(given4);
            if (json["entropy"] is { Type: not JTokenType.Null } given5) message.Entropy = Json.ReadBytes(given5);
            if (json["expectedTag"] is { Type: not JTokenType.Null } given6) message.ExpectedTag = Json.ReadInteger(given6);
            if (json["thinkTime"] is { Type: not JTokenType.Null } given7) message.ThinkTime = Json.ReadDuration(given7);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            if (RequestId != "") json["requestId"] = Json.Write(RequestId);
            if (ExpectedVersion is { } given4) json["expectedVersion"] = Json.Write(given4);
            if (Entropy.Length > 0) json["entropy"] = Json.Write(Entropy);
            if (ExpectedTag != 0) json["expectedTag"] = Json.Write(ExpectedTag);
            if (ThinkTime is { } given7) json["thinkTime"] = Json.Write(given7);
            return json;
        }
    }

    public sealed class ThrowSticksResponse : IMessage
    {
        public V1.GameState? State { get; set; }

        public List<V1.GameEvent> Events { get; set; } = new();

        public bool Replayed { get; set; } = false;

        public static ThrowSticksResponse FromJson(JToken json)
        {
            var message = new ThrowSticksResponse();
            if (json["state"] is { Type: not JTokenType.Null } given1) message.State = V1.GameState.FromJson(given1);
            if (json["events"] is { Type: not JTokenType.Null } given2) message.Events = Json.ReadList(given2, V1.GameEvent.FromJson);
            if (json["replayed"] is { Type: not JTokenType.Null } given3) message.Replayed = Json.ReadBoolean(given3);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (State is { } given1) json["state"] = given1.ToJson();
            if (Events.Count > 0) json["events"] = Json.WriteList(Events, item => item.ToJson());
            if (Replayed != false) json["replayed"] = Json.Write(Replayed);
            return json;
        }
    }

    /// <summary>
    /// When a player's time runs out, the service plays the rest of their turn at random, never waiving.
    /// A move that arrives late still stands if it gets there first, unless the timeout would have lost the
    /// game or the set: then the timeout takes effect, and the move fails as it would after it. A move is late if its
    /// arrival, less its lag, is not before the deadline. So with no time left, every move is late.
    /// </summary>
    public sealed class TimeControl : IMessage
    {
        /// <summary>
        /// Time for a turn, from 100 ms to 14 days, before any bank is drawn on. In Kös that covers the throws
        /// and all their moves. In Mangala every move, an extra one too, is a turn. Draw offers leave the
        /// deadline alone.
        /// </summary>
        public TimeSpan? TurnTime { get; set; }

        /// <summary>
        /// Added to each seat's first deadline, so that its client can connect. At most an hour.
        /// </summary>
        public TimeSpan? FirstTurnGrace { get; set; }

        /// <summary>
        /// A seat's timeout of this number in a row plays no move, and loses the game. Zero means never.
        /// A turn that the player finishes in time starts the count again.
        /// </summary>
        public uint ForfeitAfter { get; set; } = 0;

        /// <summary>
        /// Void the game if a player times out without ever having thrown or moved.
        /// </summary>
        public bool AbortOnNoShow { get; set; } = false;

        /// <summary>
        /// Each seat's reserve, from a second to 14 days, spent once a turn's turn_time has gone. Every set
        /// starts with a full one. With a bank, turn_time may be zero, as on a chess clock, provided that
        /// forfeit_after is 1 or timeout_loses_set is on.
        /// </summary>
        public TimeSpan? Bank { get; set; }

        /// <summary>
        /// Added to a seat's bank when it finishes a turn in time. At most an hour. It needs a bank.
        /// </summary>
        public TimeSpan? Increment { get; set; }

        /// <summary>
        /// Mangala only. A timeout plays no move and loses the set, for 1 point, and the match goes on.
        /// </summary>
        public bool TimeoutLosesSet { get; set; } = false;

        /// <summary>
        /// Keeps the network off the clock, for a client that sends think_time. What an action took beyond its
        /// think_time is given back, out of the seat's quota. That starts at three allowances, gains one with each
        /// throw or move that is taken, and holds at most seven. Until a seat first sends a think_time, it gains one a turn.
        /// From then on, its timeouts wait past the deadline for as long as its quota, up to two seconds.
        /// A late move that stands in that time pays for it from the quota.
        /// At most 2 seconds. Unset means 400 ms, and zero gives nothing back.
        /// </summary>
        public TimeSpan? LagAllowance { get; set; }

        /// <summary>
        /// A player who has never thrown or moved has only this long for their turn, and then the game is void,
        /// with END_REASON_NO_SHOW. Turn.deadline shows it. Outages and pauses don't count. From a second to a day.
        /// Unset means no such limit.
        /// </summary>
        public TimeSpan? FirstMoveLimit { get; set; }

        public static TimeControl FromJson(JToken json)
        {
            var message = new TimeControl();
            if (json["turnTime"] is { Type: not JTokenType.Null } given1) message.TurnTime = Json.ReadDuration(given1);
            if (json["firstTurnGrace"] is { Type: not JTokenType.Null } given2) message.FirstTurnGrace = Json.ReadDuration(given2);
            if (json["forfeitAfter"] is { Type: not JTokenType.Null } given3) message.ForfeitAfter = Json.ReadInteger(given3);
            if (json["abortOnNoShow"] is { Type: not JTokenType.Null } given4) message.AbortOnNoShow = Json.ReadBoolean(given4);
            if (json["bank"] is { Type: not JTokenType.Null } given5) message.Bank = Json.ReadDuration(given5);
            if (json["increment"] is { Type: not JTokenType.Null } given6) message.Increment = Json.ReadDuration(given6);
            if (json["timeoutLosesSet"] is { Type: not JTokenType.Null } given7) message.TimeoutLosesSet = Json.ReadBoolean(given7);
            if (json["lagAllowance"] is { Type: not JTokenType.Null } given8) message.LagAllowance = Json.ReadDuration(given8);
            if (json["firstMoveLimit"] is { Type: not JTokenType.Null } given9) message.FirstMoveLimit = Json.ReadDuration(given9);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (TurnTime is { } given1) json["turnTime"] = Json.Write(given1);
            if (FirstTurnGrace is { } given2) json["firstTurnGrace"] = Json.Write(given2);
            if (ForfeitAfter != 0) json["forfeitAfter"] = Json.Write(ForfeitAfter);
            if (AbortOnNoShow != false) json["abortOnNoShow"] = Json.Write(AbortOnNoShow);
            if (Bank is { } given5) json["bank"] = Json.Write(given5);
            if (Increment is { } given6) json["increment"] = Json.Write(given6);
            if (TimeoutLosesSet != false) json["timeoutLosesSet"] = Json.Write(TimeoutLosesSet);
            if (LagAllowance is { } given8) json["lagAllowance"] = Json.Write(given8);
            if (FirstMoveLimit is { } given9) json["firstMoveLimit"] = Json.Write(given9);
            return json;
        }
    }

    /// <summary>
    /// Who acts next, and how they may.
    /// </summary>
    public sealed class Turn : IMessage
    {
        /// <summary>
        /// From 1.
        /// </summary>
        public uint Seat { get; set; } = 0;

        public V1.Side Side { get; set; } = V1.Side.Unspecified;

        /// <summary>
        /// Empty for a bot, a stand-in too.
        /// </summary>
        public string PlayerId { get; set; } = "";

        /// <summary>
        /// ThrowSticks comes next, and legal_moves is empty.
        /// </summary>
        public bool MustThrow { get; set; } = false;

        /// <summary>
        /// Every move that MakeMove accepts now.
        /// </summary>
        public List<V1.LegalMove> LegalMoves { get; set; } = new();

        /// <summary>
        /// Unset without a clock.
        /// </summary>
        public DateTimeOffset? Deadline { get; set; }

        public static Turn FromJson(JToken json)
        {
            var message = new Turn();
            if (json["seat"] is { Type: not JTokenType.Null } given1) message.Seat = Json.ReadInteger(given1);
            if (json["side"] is { Type: not JTokenType.Null } given2) message.Side = Enums.ReadSide(given2);
            if (json["playerId"] is { Type: not JTokenType.Null } given3) message.PlayerId = Json.ReadString(given3);
            if (json["mustThrow"] is { Type: not JTokenType.Null } given4) message.MustThrow = Json.ReadBoolean(given4);
            if (json["legalMoves"] is { Type: not JTokenType.Null } given5) message.LegalMoves = Json.ReadList(given5, V1.LegalMove.FromJson);
            if (json["deadline"] is { Type: not JTokenType.Null } given6) message.Deadline = Json.ReadTime(given6);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Seat != 0) json["seat"] = Json.Write(Seat);
            if (Side != V1.Side.Unspecified) json["side"] = Enums.Write(Side);
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            if (MustThrow != false) json["mustThrow"] = Json.Write(MustThrow);
            if (LegalMoves.Count > 0) json["legalMoves"] = Json.WriteList(LegalMoves, item => item.ToJson());
            if (Deadline is { } given6) json["deadline"] = Json.Write(given6);
            return json;
        }
    }

    public enum Verdict
    {
        Unspecified = 0,
        FirstWon = 1,
        SecondWon = 2,
        Draw = 3,
        /// <summary>
        /// The game has no result, and must not be rated.
        /// </summary>
        Void = 4,
    }

    /// <summary>
    /// Gives up the turn's remaining rights.
    /// </summary>
    public sealed class Waive : IMessage
    {
        public static Waive FromJson(JToken json)
        {
            var message = new Waive();
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            return json;
        }
    }

    public sealed class WatchGameRequest : IMessage
    {
        public string GameId { get; set; } = "";

        /// <summary>
        /// Send the events after this version: zero for the whole game.
        /// Unset starts from the current state, without past events.
        /// </summary>
        public uint? AfterVersion { get; set; }

        /// <summary>
        /// That event's tag, which the service checks. Zero skips the check.
        /// </summary>
        public uint AfterTag { get; set; } = 0;

        /// <summary>
        /// Whose presence the stream shows. A player's token implies it. A backend that relays the game to a
        /// player names them here. Anyone else who names another player gets FORBIDDEN.
        /// </summary>
        public string PlayerId { get; set; } = "";

        /// <summary>
        /// The quiet after which this stream gets a heartbeat, from a second to a day. It gets one at least as often as
        /// the server's own, which is also what unset means. A client of PlayGame that sets it must send a request as often
        /// as it has set, and after three that it misses, the stream ends with UNAVAILABLE and counts as closed by the player.
        /// </summary>
        public TimeSpan? Heartbeat { get; set; }

        public static WatchGameRequest FromJson(JToken json)
        {
            var message = new WatchGameRequest();
            if (json["gameId"] is { Type: not JTokenType.Null } given1) message.GameId = Json.ReadString(given1);
            if (json["afterVersion"] is { Type: not JTokenType.Null } given2) message.AfterVersion = Json.ReadInteger(given2);
            if (json["afterTag"] is { Type: not JTokenType.Null } given3) message.AfterTag = Json.ReadInteger(given3);
            if (json["playerId"] is { Type: not JTokenType.Null } given4) message.PlayerId = Json.ReadString(given4);
            if (json["heartbeat"] is { Type: not JTokenType.Null } given5) message.Heartbeat = Json.ReadDuration(given5);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (GameId != "") json["gameId"] = Json.Write(GameId);
            if (AfterVersion is { } given2) json["afterVersion"] = Json.Write(given2);
            if (AfterTag != 0) json["afterTag"] = Json.Write(AfterTag);
            if (PlayerId != "") json["playerId"] = Json.Write(PlayerId);
            if (Heartbeat is { } given5) json["heartbeat"] = Json.Write(given5);
            return json;
        }
    }

    /// <summary>
    /// The first message comes at once. A later one with neither events nor state is a heartbeat,
    /// sent after 15 seconds of quiet by default.
    /// </summary>
    public sealed class WatchGameResponse : IMessage
    {
        /// <summary>
        /// On the first message only.
        /// </summary>
        public V1.Game? Game { get; set; }

        /// <summary>
        /// At most 256. A client that has fallen behind gets several moves in one message.
        /// </summary>
        public List<V1.GameEvent> Events { get; set; } = new();

        /// <summary>
        /// The state after these events. Unset while more past events are still to come.
        /// </summary>
        public V1.GameState? State { get; set; }

        public DateTimeOffset? ServerTime { get; set; }

        /// <summary>
        /// On the first message, and on each change, which may come without events or state.
        /// </summary>
        public V1.Presence? Presence { get; set; }

        public List<V1.Signal> Signals { get; set; } = new();

        /// <summary>
        /// On each message during maintenance, and one is sent when that begins and when it ends.
        /// </summary>
        public V1.Maintenance? Maintenance { get; set; }

        public static WatchGameResponse FromJson(JToken json)
        {
            var message = new WatchGameResponse();
            if (json["game"] is { Type: not JTokenType.Null } given1) message.Game = V1.Game.FromJson(given1);
            if (json["events"] is { Type: not JTokenType.Null } given2) message.Events = Json.ReadList(given2, V1.GameEvent.FromJson);
            if (json["state"] is { Type: not JTokenType.Null } given3) message.State = V1.GameState.FromJson(given3);
            if (json["serverTime"] is { Type: not JTokenType.Null } given4) message.ServerTime = Json.ReadTime(given4);
            if (json["presence"] is { Type: not JTokenType.Null } given5) message.Presence = V1.Presence.FromJson(given5);
            if (json["signals"] is { Type: not JTokenType.Null } given6) message.Signals = Json.ReadList(given6, V1.Signal.FromJson);
            if (json["maintenance"] is { Type: not JTokenType.Null } given7) message.Maintenance = V1.Maintenance.FromJson(given7);
            return message;
        }

        public JObject ToJson()
        {
            var json = new JObject();
            if (Game is { } given1) json["game"] = given1.ToJson();
            if (Events.Count > 0) json["events"] = Json.WriteList(Events, item => item.ToJson());
            if (State is { } given3) json["state"] = given3.ToJson();
            if (ServerTime is { } given4) json["serverTime"] = Json.Write(given4);
            if (Presence is { } given5) json["presence"] = given5.ToJson();
            if (Signals.Count > 0) json["signals"] = Json.WriteList(Signals, item => item.ToJson());
            if (Maintenance is { } given7) json["maintenance"] = given7.ToJson();
            return json;
        }
    }

    /// <summary>A value that a newer server has added reads as Unspecified.</summary>
    internal static class Enums
    {
        public static Actor ReadActor(JToken json) => (string?)json switch
        {
            "ACTOR_UNSPECIFIED" => Actor.Unspecified,
            "ACTOR_PLAYER" => Actor.Player,
            "ACTOR_BOT" => Actor.Bot,
            "ACTOR_CLOCK" => Actor.Clock,
            "ACTOR_SERVICE" => Actor.Service,
            "ACTOR_ARBITER" => Actor.Arbiter,
            _ => Actor.Unspecified,
        };

        public static JToken Write(Actor value) => value switch
        {
            Actor.Unspecified => "ACTOR_UNSPECIFIED",
            Actor.Player => "ACTOR_PLAYER",
            Actor.Bot => "ACTOR_BOT",
            Actor.Clock => "ACTOR_CLOCK",
            Actor.Service => "ACTOR_SERVICE",
            Actor.Arbiter => "ACTOR_ARBITER",
            _ => (int)value,
        };

        public static BotLevel ReadBotLevel(JToken json) => (string?)json switch
        {
            "BOT_LEVEL_UNSPECIFIED" => BotLevel.Unspecified,
            "BOT_LEVEL_EASY" => BotLevel.Easy,
            "BOT_LEVEL_MEDIUM" => BotLevel.Medium,
            "BOT_LEVEL_HARD" => BotLevel.Hard,
            "BOT_LEVEL_EXPERT" => BotLevel.Expert,
            _ => BotLevel.Unspecified,
        };

        public static JToken Write(BotLevel value) => value switch
        {
            BotLevel.Unspecified => "BOT_LEVEL_UNSPECIFIED",
            BotLevel.Easy => "BOT_LEVEL_EASY",
            BotLevel.Medium => "BOT_LEVEL_MEDIUM",
            BotLevel.Hard => "BOT_LEVEL_HARD",
            BotLevel.Expert => "BOT_LEVEL_EXPERT",
            _ => (int)value,
        };

        public static EndReason ReadEndReason(JToken json) => (string?)json switch
        {
            "END_REASON_UNSPECIFIED" => EndReason.Unspecified,
            "END_REASON_PLAYED_OUT" => EndReason.PlayedOut,
            "END_REASON_RESIGNED" => EndReason.Resigned,
            "END_REASON_FORFEITED" => EndReason.Forfeited,
            "END_REASON_DRAW_AGREED" => EndReason.DrawAgreed,
            "END_REASON_QUIET_TURN_LIMIT" => EndReason.QuietTurnLimit,
            "END_REASON_CANCELLED" => EndReason.Cancelled,
            "END_REASON_NO_SHOW" => EndReason.NoShow,
            "END_REASON_ABANDONED" => EndReason.Abandoned,
            "END_REASON_LEFT" => EndReason.Left,
            "END_REASON_ADJUDICATED" => EndReason.Adjudicated,
            _ => EndReason.Unspecified,
        };

        public static JToken Write(EndReason value) => value switch
        {
            EndReason.Unspecified => "END_REASON_UNSPECIFIED",
            EndReason.PlayedOut => "END_REASON_PLAYED_OUT",
            EndReason.Resigned => "END_REASON_RESIGNED",
            EndReason.Forfeited => "END_REASON_FORFEITED",
            EndReason.DrawAgreed => "END_REASON_DRAW_AGREED",
            EndReason.QuietTurnLimit => "END_REASON_QUIET_TURN_LIMIT",
            EndReason.Cancelled => "END_REASON_CANCELLED",
            EndReason.NoShow => "END_REASON_NO_SHOW",
            EndReason.Abandoned => "END_REASON_ABANDONED",
            EndReason.Left => "END_REASON_LEFT",
            EndReason.Adjudicated => "END_REASON_ADJUDICATED",
            _ => (int)value,
        };

        public static ErrorReason ReadErrorReason(JToken json) => (string?)json switch
        {
            "ERROR_REASON_UNSPECIFIED" => ErrorReason.Unspecified,
            "ERROR_REASON_INVALID_FIELD" => ErrorReason.InvalidField,
            "ERROR_REASON_REQUEST_ID_REUSED" => ErrorReason.RequestIdReused,
            "ERROR_REASON_WRONG_GAME_KIND" => ErrorReason.WrongGameKind,
            "ERROR_REASON_GAME_NOT_FOUND" => ErrorReason.GameNotFound,
            "ERROR_REASON_GAME_EXISTS" => ErrorReason.GameExists,
            "ERROR_REASON_VERSION_MISMATCH" => ErrorReason.VersionMismatch,
            "ERROR_REASON_HISTORY_CHANGED" => ErrorReason.HistoryChanged,
            "ERROR_REASON_GAME_OVER" => ErrorReason.GameOver,
            "ERROR_REASON_NOT_YOUR_TURN" => ErrorReason.NotYourTurn,
            "ERROR_REASON_MUST_THROW" => ErrorReason.MustThrow,
            "ERROR_REASON_MUST_MOVE" => ErrorReason.MustMove,
            "ERROR_REASON_ILLEGAL_MOVE" => ErrorReason.IllegalMove,
            "ERROR_REASON_DRAW_NOT_POSSIBLE" => ErrorReason.DrawNotPossible,
            "ERROR_REASON_BAD_TOKEN" => ErrorReason.BadToken,
            "ERROR_REASON_NOT_SEATED" => ErrorReason.NotSeated,
            "ERROR_REASON_FORBIDDEN" => ErrorReason.Forbidden,
            "ERROR_REASON_LIMIT_REACHED" => ErrorReason.LimitReached,
            "ERROR_REASON_STORE_UNAVAILABLE" => ErrorReason.StoreUnavailable,
            "ERROR_REASON_SHUTTING_DOWN" => ErrorReason.ShuttingDown,
            "ERROR_REASON_GAME_UNREADABLE" => ErrorReason.GameUnreadable,
            "ERROR_REASON_SUBSCRIPTION_NOT_FOUND" => ErrorReason.SubscriptionNotFound,
            "ERROR_REASON_TOKEN_EXPIRED" => ErrorReason.TokenExpired,
            "ERROR_REASON_GAME_PAUSED" => ErrorReason.GamePaused,
            "ERROR_REASON_GAME_RUNNING" => ErrorReason.GameRunning,
            "ERROR_REASON_ARCHIVE_UNAVAILABLE" => ErrorReason.ArchiveUnavailable,
            "ERROR_REASON_MAINTENANCE" => ErrorReason.Maintenance,
            _ => ErrorReason.Unspecified,
        };

        public static JToken Write(ErrorReason value) => value switch
        {
            ErrorReason.Unspecified => "ERROR_REASON_UNSPECIFIED",
            ErrorReason.InvalidField => "ERROR_REASON_INVALID_FIELD",
            ErrorReason.RequestIdReused => "ERROR_REASON_REQUEST_ID_REUSED",
            ErrorReason.WrongGameKind => "ERROR_REASON_WRONG_GAME_KIND",
            ErrorReason.GameNotFound => "ERROR_REASON_GAME_NOT_FOUND",
            ErrorReason.GameExists => "ERROR_REASON_GAME_EXISTS",
            ErrorReason.VersionMismatch => "ERROR_REASON_VERSION_MISMATCH",
            ErrorReason.HistoryChanged => "ERROR_REASON_HISTORY_CHANGED",
            ErrorReason.GameOver => "ERROR_REASON_GAME_OVER",
            ErrorReason.NotYourTurn => "ERROR_REASON_NOT_YOUR_TURN",
            ErrorReason.MustThrow => "ERROR_REASON_MUST_THROW",
            ErrorReason.MustMove => "ERROR_REASON_MUST_MOVE",
            ErrorReason.IllegalMove => "ERROR_REASON_ILLEGAL_MOVE",
            ErrorReason.DrawNotPossible => "ERROR_REASON_DRAW_NOT_POSSIBLE",
            ErrorReason.BadToken => "ERROR_REASON_BAD_TOKEN",
            ErrorReason.NotSeated => "ERROR_REASON_NOT_SEATED",
            ErrorReason.Forbidden => "ERROR_REASON_FORBIDDEN",
            ErrorReason.LimitReached => "ERROR_REASON_LIMIT_REACHED",
            ErrorReason.StoreUnavailable => "ERROR_REASON_STORE_UNAVAILABLE",
            ErrorReason.ShuttingDown => "ERROR_REASON_SHUTTING_DOWN",
            ErrorReason.GameUnreadable => "ERROR_REASON_GAME_UNREADABLE",
            ErrorReason.SubscriptionNotFound => "ERROR_REASON_SUBSCRIPTION_NOT_FOUND",
            ErrorReason.TokenExpired => "ERROR_REASON_TOKEN_EXPIRED",
            ErrorReason.GamePaused => "ERROR_REASON_GAME_PAUSED",
            ErrorReason.GameRunning => "ERROR_REASON_GAME_RUNNING",
            ErrorReason.ArchiveUnavailable => "ERROR_REASON_ARCHIVE_UNAVAILABLE",
            ErrorReason.Maintenance => "ERROR_REASON_MAINTENANCE",
            _ => (int)value,
        };

        public static Leftover ReadLeftover(JToken json) => (string?)json switch
        {
            "LEFTOVER_UNSPECIFIED" => Leftover.Unspecified,
            "LEFTOVER_OWNER" => Leftover.Owner,
            "LEFTOVER_EMPTY_SIDE" => Leftover.EmptySide,
            _ => Leftover.Unspecified,
        };

        public static JToken Write(Leftover value) => value switch
        {
            Leftover.Unspecified => "LEFTOVER_UNSPECIFIED",
            Leftover.Owner => "LEFTOVER_OWNER",
            Leftover.EmptySide => "LEFTOVER_EMPTY_SIDE",
            _ => (int)value,
        };

        public static Side ReadSide(JToken json) => (string?)json switch
        {
            "SIDE_UNSPECIFIED" => Side.Unspecified,
            "SIDE_FIRST" => Side.First,
            "SIDE_SECOND" => Side.Second,
            _ => Side.Unspecified,
        };

        public static JToken Write(Side value) => value switch
        {
            Side.Unspecified => "SIDE_UNSPECIFIED",
            Side.First => "SIDE_FIRST",
            Side.Second => "SIDE_SECOND",
            _ => (int)value,
        };

        public static SowEffect ReadSowEffect(JToken json) => (string?)json switch
        {
            "SOW_EFFECT_UNSPECIFIED" => SowEffect.Unspecified,
            "SOW_EFFECT_NONE" => SowEffect.None,
            "SOW_EFFECT_EXTRA_TURN" => SowEffect.ExtraTurn,
            "SOW_EFFECT_EVEN_CAPTURE" => SowEffect.EvenCapture,
            "SOW_EFFECT_OPPOSITE_CAPTURE" => SowEffect.OppositeCapture,
            _ => SowEffect.Unspecified,
        };

        public static JToken Write(SowEffect value) => value switch
        {
            SowEffect.Unspecified => "SOW_EFFECT_UNSPECIFIED",
            SowEffect.None => "SOW_EFFECT_NONE",
            SowEffect.ExtraTurn => "SOW_EFFECT_EXTRA_TURN",
            SowEffect.EvenCapture => "SOW_EFFECT_EVEN_CAPTURE",
            SowEffect.OppositeCapture => "SOW_EFFECT_OPPOSITE_CAPTURE",
            _ => (int)value,
        };

        public static Throw ReadThrow(JToken json) => (string?)json switch
        {
            "THROW_UNSPECIFIED" => Throw.Unspecified,
            "THROW_KOS" => Throw.Kos,
            "THROW_IKILINC" => Throw.Ikilinc,
            "THROW_UCULUNC" => Throw.Uculunc,
            "THROW_AK_DORT" => Throw.AkDort,
            "THROW_ALTI" => Throw.Alti,
            _ => Throw.Unspecified,
        };

        public static JToken Write(Throw value) => value switch
        {
            Throw.Unspecified => "THROW_UNSPECIFIED",
            Throw.Kos => "THROW_KOS",
            Throw.Ikilinc => "THROW_IKILINC",
            Throw.Uculunc => "THROW_UCULUNC",
            Throw.AkDort => "THROW_AK_DORT",
            Throw.Alti => "THROW_ALTI",
            _ => (int)value,
        };

        public static Verdict ReadVerdict(JToken json) => (string?)json switch
        {
            "VERDICT_UNSPECIFIED" => Verdict.Unspecified,
            "VERDICT_FIRST_WON" => Verdict.FirstWon,
            "VERDICT_SECOND_WON" => Verdict.SecondWon,
            "VERDICT_DRAW" => Verdict.Draw,
            "VERDICT_VOID" => Verdict.Void,
            _ => Verdict.Unspecified,
        };

        public static JToken Write(Verdict value) => value switch
        {
            Verdict.Unspecified => "VERDICT_UNSPECIFIED",
            Verdict.FirstWon => "VERDICT_FIRST_WON",
            Verdict.SecondWon => "VERDICT_SECOND_WON",
            Verdict.Draw => "VERDICT_DRAW",
            Verdict.Void => "VERDICT_VOID",
            _ => (int)value,
        };
    }
}

openapi: 3.1.0
info:
  title: Meydan
  version: v1
  description: Each call is a POST of JSON, in Connect's unary protocol. Streams are not listed, since they need gRPC or a WebSocket.
servers:
  - url: http://127.0.0.1:50051
security:
  - token: []
  - {}
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      bearerFormat: JWT
  schemas:
    connect-protocol-version:
      type: number
      title: Connect-Protocol-Version
      enum:
        - 1
      description: Define the version of the Connect protocol
      const: 1
    connect-timeout-header:
      type: number
      title: Connect-Timeout-Ms
      description: Define the timeout, in ms
    connect.error:
      type: object
      properties:
        code:
          type: string
          examples:
            - not_found
          enum:
            - canceled
            - unknown
            - invalid_argument
            - deadline_exceeded
            - not_found
            - already_exists
            - permission_denied
            - resource_exhausted
            - failed_precondition
            - aborted
            - out_of_range
            - unimplemented
            - internal
            - unavailable
            - data_loss
            - unauthenticated
          description: The status code, which should be an enum value of [google.rpc.Code][google.rpc.Code].
        message:
          type: string
          description: A developer-facing error message, which should be in English. Any user-facing error message should be localized and sent in the [google.rpc.Status.details][google.rpc.Status.details] field, or localized by the client.
        details:
          type: array
          items:
            $ref: '#/components/schemas/connect.error_details.Any'
          description: A list of messages that carry the error details. There is no limit on the number of messages.
      title: Connect Error
      additionalProperties: true
      description: 'Error type returned by Connect: https://connectrpc.com/docs/go/errors/#http-representation'
    connect.error_details.Any:
      type: object
      properties:
        type:
          type: string
          description: google.rpc.ErrorInfo, google.rpc.BadRequest or google.rpc.RetryInfo
        value:
          type: string
          description: The detail in protobuf, as Base64 without padding
        debug:
          type: object
          description: The same detail in JSON
          properties:
            domain:
              type: string
              description: In an ErrorInfo
            reason:
              type: string
              description: "In an ErrorInfo: why the call failed, such as NOT_YOUR_TURN"
            metadata:
              type: object
              additionalProperties:
                type: string
              description: In an ErrorInfo
            retryDelay:
              type: string
              description: 'In a RetryInfo, such as "1s"'
            fieldViolations:
              type: array
              description: In a BadRequest
              items:
                type: object
                properties:
                  field:
                    type: string
                  description:
                    type: string
    google.protobuf.Duration:
      type: string
      description: |-
        A Duration represents a signed, fixed-length span of time represented
         as a count of seconds and fractions of seconds at nanosecond
         resolution. It is independent of any calendar and concepts like "day"
         or "month". It is related to Timestamp in that the difference between
         two Timestamp values is a Duration and it can be added or subtracted
         from a Timestamp. Range is approximately +-10,000 years.

         # Examples

         Example 1: Compute Duration from two Timestamps in pseudo code.

             Timestamp start = ...;
             Timestamp end = ...;
             Duration duration = ...;

             duration.seconds = end.seconds - start.seconds;
             duration.nanos = end.nanos - start.nanos;

             if (duration.seconds < 0 && duration.nanos > 0) {
               duration.seconds += 1;
               duration.nanos -= 1000000000;
             } else if (duration.seconds > 0 && duration.nanos < 0) {
               duration.seconds -= 1;
               duration.nanos += 1000000000;
             }

         Example 2: Compute Timestamp from Timestamp + Duration in pseudo code.

             Timestamp start = ...;
             Duration duration = ...;
             Timestamp end = ...;

             end.seconds = start.seconds + duration.seconds;
             end.nanos = start.nanos + duration.nanos;

             if (end.nanos < 0) {
               end.seconds -= 1;
               end.nanos += 1000000000;
             } else if (end.nanos >= 1000000000) {
               end.seconds += 1;
               end.nanos -= 1000000000;
             }

         Example 3: Compute Duration from datetime.timedelta in Python.

             td = datetime.timedelta(days=3, minutes=10)
             duration = Duration()
             duration.FromTimedelta(td)

         # JSON Mapping

         In JSON format, the Duration type is encoded as a string rather than an
         object, where the string ends in the suffix "s" (indicating seconds) and
         is preceded by the number of seconds, with nanoseconds expressed as
         fractional seconds. For example, 3 seconds with 0 nanoseconds should be
         encoded in JSON format as "3s", while 3 seconds and 1 nanosecond should
         be expressed in JSON format as "3.000000001s", and 3 seconds and 1
         microsecond should be expressed in JSON format as "3.000001s".
    google.protobuf.Timestamp:
      type: string
      examples:
        - "2023-01-15T01:30:15.01Z"
        - "2024-12-25T12:00:00Z"
      format: date-time
      description: |-
        A Timestamp represents a point in time independent of any time zone or local
         calendar, encoded as a count of seconds and fractions of seconds at
         nanosecond resolution. The count is relative to an epoch at UTC midnight on
         January 1, 1970, in the proleptic Gregorian calendar which extends the
         Gregorian calendar backwards to year one.

         All minutes are 60 seconds long. Leap seconds are "smeared" so that no leap
         second table is needed for interpretation, using a [24-hour linear
         smear](https://developers.google.com/time/smear).

         The range is from 0001-01-01T00:00:00Z to 9999-12-31T23:59:59.999999999Z. By
         restricting to that range, we ensure that we can convert to and from [RFC
         3339](https://www.ietf.org/rfc/rfc3339.txt) date strings.

         # Examples

         Example 1: Compute Timestamp from POSIX `time()`.

             Timestamp timestamp;
             timestamp.set_seconds(time(NULL));
             timestamp.set_nanos(0);

         Example 2: Compute Timestamp from POSIX `gettimeofday()`.

             struct timeval tv;
             gettimeofday(&tv, NULL);

             Timestamp timestamp;
             timestamp.set_seconds(tv.tv_sec);
             timestamp.set_nanos(tv.tv_usec * 1000);

         Example 3: Compute Timestamp from Win32 `GetSystemTimeAsFileTime()`.

             FILETIME ft;
             GetSystemTimeAsFileTime(&ft);
             UINT64 ticks = (((UINT64)ft.dwHighDateTime) << 32) | ft.dwLowDateTime;

             // A Windows tick is 100 nanoseconds. Windows epoch 1601-01-01T00:00:00Z
             // is 11644473600 seconds before Unix epoch 1970-01-01T00:00:00Z.
             Timestamp timestamp;
             timestamp.set_seconds((INT64) ((ticks / 10000000) - 11644473600LL));
             timestamp.set_nanos((INT32) ((ticks % 10000000) * 100));

         Example 4: Compute Timestamp from Java `System.currentTimeMillis()`.

             long millis = System.currentTimeMillis();

             Timestamp timestamp = Timestamp.newBuilder().setSeconds(millis / 1000)
                 .setNanos((int) ((millis % 1000) * 1000000)).build();

         Example 5: Compute Timestamp from Java `Instant.now()`.

             Instant now = Instant.now();

             Timestamp timestamp =
                 Timestamp.newBuilder().setSeconds(now.getEpochSecond())
                     .setNanos(now.getNano()).build();

         Example 6: Compute Timestamp from current time in Python.

             timestamp = Timestamp()
             timestamp.GetCurrentTime()

         # JSON Mapping

         In JSON format, the Timestamp type is encoded as a string in the
         [RFC 3339](https://www.ietf.org/rfc/rfc3339.txt) format. That is, the
         format is "{year}-{month}-{day}T{hour}:{min}:{sec}[.{frac_sec}]Z"
         where {year} is always expressed using four digits while {month}, {day},
         {hour}, {min}, and {sec} are zero-padded to two digits each. The fractional
         seconds, which can go up to 9 digits (i.e. up to 1 nanosecond resolution),
         are optional. The "Z" suffix indicates the timezone ("UTC"); the timezone
         is required. A proto3 JSON serializer should always use UTC (as indicated by
         "Z") when printing the Timestamp type and a proto3 JSON parser should be
         able to accept both UTC and other timezones (as indicated by an offset).

         For example, "2017-01-15T01:30:15.01Z" encodes 15.01 seconds past
         01:30 UTC on January 15, 2017.

         In JavaScript, one can convert a Date object to this format using the
         standard
         [toISOString()](https://developer.mozilla.org/en-US/docs/Web/JavaScript/Reference/Global_Objects/Date/toISOString)
         method. In Python, a standard `datetime.datetime` object can be converted
         to this format using
         [`strftime`](https://docs.python.org/2/library/time.html#time.strftime) with
         the time format spec '%Y-%m-%dT%H:%M:%S.%fZ'. Likewise, in Java, one can use
         the Joda Time's [`ISODateTimeFormat.dateTime()`](
         http://joda-time.sourceforge.net/apidocs/org/joda/time/format/ISODateTimeFormat.html#dateTime()
         ) to obtain a formatter capable of generating timestamps in this format.
    meydan.v1.AbortGameRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        requestId:
          type: string
          title: request_id
        playerId:
          type: string
          title: player_id
          description: Aborts as that player may. A player's token implies it.
      title: AbortGameRequest
    meydan.v1.AbortGameResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: AbortGameResponse
    meydan.v1.Absence:
      type: object
      properties:
        seat:
          type: integer
          title: seat
        deadline:
          title: deadline
          description: |-
            When absence_limit runs out, at the earliest. Unset without one, in a pause, at an empty table,
             and once a stand-in plays.
          $ref: '#/components/schemas/google.protobuf.Timestamp'
      title: Absence
    meydan.v1.AckNotificationsRequest:
      type: object
      properties:
        ids:
          type: array
          items:
            type: string
          title: ids
          description: At most 1000.
      title: AckNotificationsRequest
    meydan.v1.AckNotificationsResponse:
      type: object
      title: AckNotificationsResponse
    meydan.v1.AckResultsRequest:
      type: object
      properties:
        subscription:
          type: string
          title: subscription
        ackIds:
          type: array
          items:
            type: string
          title: ack_ids
          description: At most 1000.
      title: AckResultsRequest
    meydan.v1.AckResultsResponse:
      type: object
      title: AckResultsResponse
    meydan.v1.Actor:
      type: string
      title: Actor
      enum:
        - ACTOR_UNSPECIFIED
        - ACTOR_PLAYER
        - ACTOR_BOT
        - ACTOR_CLOCK
        - ACTOR_SERVICE
        - ACTOR_ARBITER
      description: Who caused an event.
    meydan.v1.AdjudicateRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        requestId:
          type: string
          title: request_id
        verdict:
          title: verdict
          $ref: '#/components/schemas/meydan.v1.Verdict'
      title: AdjudicateRequest
    meydan.v1.AdjudicateResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: AdjudicateResponse
    meydan.v1.AdjustClockRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        requestId:
          type: string
          title: request_id
        seat:
          type: integer
          title: seat
        change:
          title: change
          description: Not zero, and at most 14 days either way.
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: AdjustClockRequest
    meydan.v1.AdjustClockResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: AdjustClockResponse
    meydan.v1.AnalyzeRequest:
      type: object
      allOf:
        - properties:
            timeLimit:
              title: time_limit
              description: At most 10 seconds. Unset means 100 ms.
              $ref: '#/components/schemas/google.protobuf.Duration'
            teams:
              type: boolean
              title: teams
              description: 'With `kos`: the position is from a game of four seats.'
            atVersion:
              type:
                - integer
                - "null"
              title: at_version
              description: |-
                With `game_id`: the position after the call that made this event, in an ended game too.
                 At most 20,000.
        - anyOf:
            - type: object
              properties:
                gameId:
                  type: string
                  title: game_id
                  description: That game's current position.
              title: game_id
            - type: object
              properties:
                kos:
                  title: kos
                  description: A position without rights in hand fails with MUST_THROW.
                  $ref: '#/components/schemas/meydan.v1.KosSetup'
              title: kos
            - type: object
              properties:
                mangala:
                  title: mangala
                  $ref: '#/components/schemas/meydan.v1.MangalaSetup'
              title: mangala
      title: AnalyzeRequest
    meydan.v1.AnalyzeResponse:
      type: object
      properties:
        moves:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.ScoredMove'
          title: moves
          description: Every legal move, best first.
        depth:
          type: integer
          title: depth
          description: Moves searched ahead.
      title: AnalyzeResponse
    meydan.v1.AnnulGameRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        note:
          type: string
          title: note
          description: Why. Players can read it. At most 256 bytes.
      title: AnnulGameRequest
    meydan.v1.AnnulGameResponse:
      type: object
      properties:
        annulment:
          title: annulment
          $ref: '#/components/schemas/meydan.v1.Annulment'
      title: AnnulGameResponse
    meydan.v1.Annulment:
      type: object
      properties:
        time:
          title: time
          $ref: '#/components/schemas/google.protobuf.Timestamp'
        note:
          type: string
          title: note
      title: Annulment
      description: An arbiter has struck an ended game's result. Its log and outcome stay as they were.
    meydan.v1.Answer:
      type: object
      properties:
        requestId:
          type: string
          title: request_id
        version:
          type: integer
          title: version
          description: The game's version after the request. Zero after a failure or a signal.
        replayed:
          type: boolean
          title: replayed
        failure:
          title: failure
          description: A failure leaves the stream open.
          $ref: '#/components/schemas/meydan.v1.Failure'
      title: Answer
    meydan.v1.AnswerDrawRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        playerId:
          type: string
          title: player_id
        requestId:
          type: string
          title: request_id
        accept:
          type: boolean
          title: accept
      title: AnswerDrawRequest
    meydan.v1.AnswerDrawResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: AnswerDrawResponse
    meydan.v1.BotLevel:
      type: string
      title: BotLevel
      enum:
        - BOT_LEVEL_UNSPECIFIED
        - BOT_LEVEL_EASY
        - BOT_LEVEL_MEDIUM
        - BOT_LEVEL_HARD
        - BOT_LEVEL_EXPERT
    meydan.v1.ClockAdjusted:
      type: object
      properties:
        change:
          title: change
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: ClockAdjusted
      description: For the event's seat.
    meydan.v1.ClockRestarted:
      type: object
      title: ClockRestarted
      description: |-
        The service was out during the turn, or its clock was set back, so the player has their time again.
         It is no timeout.
    meydan.v1.CreateGameRequest:
      type: object
      allOf:
        - properties:
            gameId:
              type: string
              title: game_id
              description: |-
                A matchmaker's own match id: 1 to 128 of A-Z a-z 0-9 . _ : -
                 Empty lets the service choose, and then a retry makes a second game.
            seats:
              type: array
              items:
                $ref: '#/components/schemas/meydan.v1.Seat'
              title: seats
              description: Two seats, or four for team Kös. A player holds at most one.
            clock:
              title: clock
              description: Unset means no clock.
              $ref: '#/components/schemas/meydan.v1.TimeControl'
            rated:
              type: boolean
              title: rated
            allowSpectators:
              type: boolean
              title: allow_spectators
              description: Any authenticated caller may read and watch the game, not only its players.
            labels:
              type: object
              title: labels
              additionalProperties:
                type: string
                title: value
              description: |-
                Returned with the game and its result, to players too.
                 At most 16, with keys of 1 to 64 bytes and values of up to 256.
            seed:
              type: string
              title: seed
              format: byte
              description: 'Only for repeatable tests of unrated Kös: 32 bytes. Empty means a secret random seed.'
            group:
              type: string
              title: group
              description: Names a tournament round, a club or a lobby, to list and follow its games. Spelled like game_id.
            presence:
              title: presence
              description: With this or `notifications`, even empty, the service tracks who is present.
              $ref: '#/components/schemas/meydan.v1.PresenceRules'
            notifications:
              title: notifications
              $ref: '#/components/schemas/meydan.v1.NotificationRules'
            allowAbort:
              type: boolean
              title: allow_abort
              description: A player may void the game until anyone has moved for their side, and in Kös until the first throw.
        - anyOf:
            - type: object
              properties:
                kos:
                  title: kos
                  $ref: '#/components/schemas/meydan.v1.KosSetup'
              title: kos
            - type: object
              properties:
                mangala:
                  title: mangala
                  $ref: '#/components/schemas/meydan.v1.MangalaSetup'
              title: mangala
      title: CreateGameRequest
    meydan.v1.CreateGameRequest.LabelsEntry:
      type: object
      properties:
        key:
          type: string
          title: key
        value:
          type: string
          title: value
      title: LabelsEntry
    meydan.v1.CreateGameResponse:
      type: object
      properties:
        game:
          title: game
          $ref: '#/components/schemas/meydan.v1.Game'
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        replayed:
          type: boolean
          title: replayed
          description: The game already existed.
      title: CreateGameResponse
    meydan.v1.CreateSubscriptionRequest:
      type: object
      properties:
        subscription:
          type: string
          title: subscription
          description: 1 to 64 of A-Z a-z 0-9 . _ -
        ackTimeout:
          title: ack_timeout
          description: |-
            A result not acknowledged within this time is delivered again.
             From 1 second to 10 minutes. Unset means 30 seconds.
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: CreateSubscriptionRequest
    meydan.v1.CreateSubscriptionResponse:
      type: object
      properties:
        subscription:
          title: subscription
          $ref: '#/components/schemas/meydan.v1.Subscription'
      title: CreateSubscriptionResponse
    meydan.v1.DeleteSubscriptionRequest:
      type: object
      properties:
        subscription:
          type: string
          title: subscription
      title: DeleteSubscriptionRequest
    meydan.v1.DeleteSubscriptionResponse:
      type: object
      title: DeleteSubscriptionResponse
    meydan.v1.DrawDeclined:
      type: object
      title: DrawDeclined
    meydan.v1.DrawOffered:
      type: object
      title: DrawOffered
    meydan.v1.EndReason:
      type: string
      title: EndReason
      enum:
        - END_REASON_UNSPECIFIED
        - END_REASON_PLAYED_OUT
        - END_REASON_RESIGNED
        - END_REASON_FORFEITED
        - END_REASON_DRAW_AGREED
        - END_REASON_QUIET_TURN_LIMIT
        - END_REASON_CANCELLED
        - END_REASON_NO_SHOW
        - END_REASON_ABANDONED
        - END_REASON_LEFT
        - END_REASON_ADJUDICATED
    meydan.v1.Er:
      type: object
      properties:
        hole:
          type: integer
          title: hole
          description: 1 to 40.
        side:
          title: side
          $ref: '#/components/schemas/meydan.v1.Side'
        horned:
          type: boolean
          title: horned
        returned:
          type: boolean
          title: returned
          description: It has left the enemy home, and stays in the middle for good.
      title: Er
    meydan.v1.ErMoved:
      type: object
      properties:
        fromHole:
          type: integer
          title: from_hole
        toHole:
          type: integer
          title: to_hole
        path:
          type: array
          items:
            type: integer
          title: path
          description: The holes stepped through, ending with to_hole. Its length is the right spent.
        captured:
          type: boolean
          title: captured
        jumped:
          type: boolean
          title: jumped
          description: It jumped ers of its own side, as the rear of a katar.
      title: ErMoved
    meydan.v1.ErasePlayerRequest:
      type: object
      properties:
        playerId:
          type: string
          title: player_id
      title: ErasePlayerRequest
    meydan.v1.ErasePlayerResponse:
      type: object
      properties:
        games:
          type:
            - integer
            - string
          title: games
          format: int64
          description: How many games this call changed.
      title: ErasePlayerResponse
    meydan.v1.ErrorReason:
      type: string
      title: ErrorReason
      enum:
        - ERROR_REASON_UNSPECIFIED
        - ERROR_REASON_INVALID_FIELD
        - ERROR_REASON_REQUEST_ID_REUSED
        - ERROR_REASON_WRONG_GAME_KIND
        - ERROR_REASON_GAME_NOT_FOUND
        - ERROR_REASON_GAME_EXISTS
        - ERROR_REASON_VERSION_MISMATCH
        - ERROR_REASON_HISTORY_CHANGED
        - ERROR_REASON_GAME_OVER
        - ERROR_REASON_NOT_YOUR_TURN
        - ERROR_REASON_MUST_THROW
        - ERROR_REASON_MUST_MOVE
        - ERROR_REASON_ILLEGAL_MOVE
        - ERROR_REASON_DRAW_NOT_POSSIBLE
        - ERROR_REASON_BAD_TOKEN
        - ERROR_REASON_NOT_SEATED
        - ERROR_REASON_FORBIDDEN
        - ERROR_REASON_LIMIT_REACHED
        - ERROR_REASON_STORE_UNAVAILABLE
        - ERROR_REASON_SHUTTING_DOWN
        - ERROR_REASON_GAME_UNREADABLE
        - ERROR_REASON_SUBSCRIPTION_NOT_FOUND
        - ERROR_REASON_TOKEN_EXPIRED
        - ERROR_REASON_GAME_PAUSED
        - ERROR_REASON_GAME_RUNNING
        - ERROR_REASON_ARCHIVE_UNAVAILABLE
        - ERROR_REASON_MAINTENANCE
      description: |-
        Why a call failed. The google.rpc.ErrorInfo of a failure has the domain "meydan", and one of
         these names, less its ERROR_REASON_ prefix, as its reason. Each comment gives the status code.
         Only UNAVAILABLE, DEADLINE_EXCEEDED and CANCELLED leave it unknown whether the call took effect.
    meydan.v1.Failure:
      type: object
      properties:
        code:
          type: integer
          title: code
          description: A gRPC status code.
        reason:
          title: reason
          $ref: '#/components/schemas/meydan.v1.ErrorReason'
        message:
          type: string
          title: message
        metadata:
          type: object
          title: metadata
          additionalProperties:
            type: string
            title: value
          description: The ErrorInfo's, and "field" for INVALID_FIELD.
        retryDelay:
          title: retry_delay
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: Failure
      description: What a failed call's status and details would say, for a request on a stream.
    meydan.v1.Failure.MetadataEntry:
      type: object
      properties:
        key:
          type: string
          title: key
        value:
          type: string
          title: value
      title: MetadataEntry
    meydan.v1.FollowGamesRequest:
      type: object
      anyOf:
        - type: object
          properties:
            group:
              type: string
              title: group
              description: A player sees the group's games that they may read.
          title: group
        - type: object
          properties:
            playerId:
              type: string
              title: player_id
          title: player_id
      title: FollowGamesRequest
      description: A player's token with neither field means that player.
    meydan.v1.FollowGamesResponse:
      type: object
      properties:
        games:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.ListedGame'
          title: games
          description: |-
            At most 100, each as it now stands. A slow reader skips states, and always gets the latest. The last
             one sent for a game has its outcome, or shows that the player no longer sits in it.
        caughtUp:
          type: boolean
          title: caught_up
          description: Every game that was running when the stream opened has been sent. It stays set from then on.
        serverTime:
          title: server_time
          $ref: '#/components/schemas/google.protobuf.Timestamp'
      title: FollowGamesResponse
      description: The first message comes at once. A later one without games is a heartbeat.
    meydan.v1.Game:
      type: object
      allOf:
        - properties:
            gameId:
              type: string
              title: game_id
            seats:
              type: array
              items:
                $ref: '#/components/schemas/meydan.v1.Seat'
              title: seats
              description: Seat 1 first. Turns go round in this order.
            clock:
              title: clock
              $ref: '#/components/schemas/meydan.v1.TimeControl'
            rated:
              type: boolean
              title: rated
            allowSpectators:
              type: boolean
              title: allow_spectators
            labels:
              type: object
              title: labels
              additionalProperties:
                type: string
                title: value
            createTime:
              title: create_time
              $ref: '#/components/schemas/google.protobuf.Timestamp'
            seedHash:
              type: string
              title: seed_hash
              format: byte
              description: 'Kös only: SHA-256 of the seed behind its throws. The outcome reveals the seed.'
            uid:
              type: string
              title: uid
              description: Unique for ever, unlike game_id, which is free again once its game has expired.
            group:
              type: string
              title: group
            presence:
              title: presence
              $ref: '#/components/schemas/meydan.v1.PresenceRules'
            notifications:
              title: notifications
              $ref: '#/components/schemas/meydan.v1.NotificationRules'
            seedWasChosen:
              type: boolean
              title: seed_was_chosen
              description: The game's creator supplied the seed, and so could foresee the throws.
            allowAbort:
              type: boolean
              title: allow_abort
        - anyOf:
            - type: object
              properties:
                kos:
                  title: kos
                  $ref: '#/components/schemas/meydan.v1.KosSetup'
              title: kos
            - type: object
              properties:
                mangala:
                  title: mangala
                  $ref: '#/components/schemas/meydan.v1.MangalaSetup'
              title: mangala
      title: Game
      description: What a game was created with. Only ErasePlayer ever changes it.
    meydan.v1.Game.LabelsEntry:
      type: object
      properties:
        key:
          type: string
          title: key
        value:
          type: string
          title: value
      title: LabelsEntry
    meydan.v1.GameCreated:
      type: object
      anyOf:
        - type: object
          properties:
            kos:
              title: kos
              $ref: '#/components/schemas/meydan.v1.KosPosition'
          title: kos
        - type: object
          properties:
            mangala:
              title: mangala
              $ref: '#/components/schemas/meydan.v1.MangalaPosition'
          title: mangala
      title: GameCreated
      description: Holds the opening position.
    meydan.v1.GameEvent:
      type: object
      allOf:
        - properties:
            version:
              type: integer
              title: version
              description: 1 for game_created, then rising by one with no gaps.
            time:
              title: time
              $ref: '#/components/schemas/google.protobuf.Timestamp'
            seat:
              type: integer
              title: seat
              description: The seat whose action or timeout led to it, directly or not. Otherwise zero.
            actor:
              title: actor
              $ref: '#/components/schemas/meydan.v1.Actor'
            tag:
              type: integer
              title: tag
              description: |-
                Random and never zero; the events of one call share it. If Redis loses its latest writes,
                 a version can be used again, and the tag tells the two histories apart.
            lag:
              title: lag
              description: |-
                On the first event of a player's throw or move: the time that was given back for the network.
                 Unset if it came without a think_time, or the game has no lag_allowance.
              $ref: '#/components/schemas/google.protobuf.Duration'
        - anyOf:
            - type: object
              properties:
                clockAdjusted:
                  title: clock_adjusted
                  $ref: '#/components/schemas/meydan.v1.ClockAdjusted'
              title: clock_adjusted
            - type: object
              properties:
                clockRestarted:
                  title: clock_restarted
                  $ref: '#/components/schemas/meydan.v1.ClockRestarted'
              title: clock_restarted
            - type: object
              properties:
                drawDeclined:
                  title: draw_declined
                  $ref: '#/components/schemas/meydan.v1.DrawDeclined'
              title: draw_declined
            - type: object
              properties:
                drawOffered:
                  title: draw_offered
                  $ref: '#/components/schemas/meydan.v1.DrawOffered'
              title: draw_offered
            - type: object
              properties:
                erMoved:
                  title: er_moved
                  $ref: '#/components/schemas/meydan.v1.ErMoved'
              title: er_moved
            - type: object
              properties:
                gameCreated:
                  title: game_created
                  $ref: '#/components/schemas/meydan.v1.GameCreated'
              title: game_created
            - type: object
              properties:
                gameEnded:
                  title: game_ended
                  description: Always the last event.
                  $ref: '#/components/schemas/meydan.v1.Outcome'
              title: game_ended
            - type: object
              properties:
                gamePaused:
                  title: game_paused
                  $ref: '#/components/schemas/meydan.v1.GamePaused'
              title: game_paused
            - type: object
              properties:
                gameResumed:
                  title: game_resumed
                  $ref: '#/components/schemas/meydan.v1.GameResumed'
              title: game_resumed
            - type: object
              properties:
                pitSown:
                  title: pit_sown
                  $ref: '#/components/schemas/meydan.v1.PitSown'
              title: pit_sown
            - type: object
              properties:
                rightsWaived:
                  title: rights_waived
                  $ref: '#/components/schemas/meydan.v1.RightsWaived'
              title: rights_waived
            - type: object
              properties:
                seatChanged:
                  title: seat_changed
                  $ref: '#/components/schemas/meydan.v1.SeatChanged'
              title: seat_changed
            - type: object
              properties:
                setEnded:
                  title: set_ended
                  $ref: '#/components/schemas/meydan.v1.MangalaSet'
              title: set_ended
            - type: object
              properties:
                sticksThrown:
                  title: sticks_thrown
                  $ref: '#/components/schemas/meydan.v1.SticksThrown'
              title: sticks_thrown
      title: GameEvent
      description: One entry of a game's log. Clients skip kinds that they don't know.
    meydan.v1.GamePaused:
      type: object
      properties:
        until:
          title: until
          $ref: '#/components/schemas/google.protobuf.Timestamp'
      title: GamePaused
    meydan.v1.GameResult:
      type: object
      properties:
        ackId:
          type: string
          title: ack_id
          description: Opaque. Pass it to AckResults.
        game:
          title: game
          $ref: '#/components/schemas/meydan.v1.Game'
        outcome:
          title: outcome
          $ref: '#/components/schemas/meydan.v1.Outcome'
        seats:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.SeatState'
          title: seats
          description: |-
            As the game ended: who held each seat, and how much of its play was not theirs.
             Empty if an older release published the result.
        annulment:
          title: annulment
          description: An annulled game's result is published again with this set. It may overtake the first.
          $ref: '#/components/schemas/meydan.v1.Annulment'
      title: GameResult
    meydan.v1.GameResumed:
      type: object
      title: GameResumed
    meydan.v1.GameState:
      type: object
      allOf:
        - anyOf:
            - type: object
              properties:
                kos:
                  title: kos
                  $ref: '#/components/schemas/meydan.v1.KosState'
              title: kos
            - type: object
              properties:
                mangala:
                  title: mangala
                  $ref: '#/components/schemas/meydan.v1.MangalaState'
              title: mangala
        - anyOf:
            - type: object
              properties:
                outcome:
                  title: outcome
                  $ref: '#/components/schemas/meydan.v1.Outcome'
              title: outcome
            - type: object
              properties:
                turn:
                  title: turn
                  $ref: '#/components/schemas/meydan.v1.Turn'
              title: turn
      properties:
        version:
          type: integer
          title: version
          description: The version of the latest event.
        drawOffer:
          title: draw_offer
          description: The side whose draw offer stands, if any.
          $ref: '#/components/schemas/meydan.v1.Side'
        tag:
          type: integer
          title: tag
          description: The tag of the latest event.
        seats:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.SeatState'
          title: seats
          description: Seat 1 first. Game.seats says who began, and this says who is there now.
        pausedUntil:
          title: paused_until
          description: 'Set while the game is paused: when it resumes by itself. The turn then has no deadline, throw or moves.'
          $ref: '#/components/schemas/google.protobuf.Timestamp'
      title: GameState
      description: A game at one version.
    meydan.v1.GetOverviewRequest:
      type: object
      title: GetOverviewRequest
    meydan.v1.GetOverviewResponse:
      type: object
      properties:
        runningGames:
          type:
            - integer
            - string
          title: running_games
          format: int64
        maintenance:
          title: maintenance
          $ref: '#/components/schemas/meydan.v1.Maintenance'
      title: GetOverviewResponse
    meydan.v1.GetStateRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
      title: GetStateRequest
    meydan.v1.GetStateResponse:
      type: object
      properties:
        game:
          title: game
          $ref: '#/components/schemas/meydan.v1.Game'
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        serverTime:
          title: server_time
          description: Count down to Turn.deadline from this, not from the device's clock.
          $ref: '#/components/schemas/google.protobuf.Timestamp'
        presence:
          title: presence
          $ref: '#/components/schemas/meydan.v1.Presence'
        annulment:
          title: annulment
          $ref: '#/components/schemas/meydan.v1.Annulment'
      title: GetStateResponse
    meydan.v1.GetTrailRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
      title: GetTrailRequest
    meydan.v1.GetTrailResponse:
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.TrailEntry'
          title: entries
          description: 'Oldest first: the latest 32 of each seat, so that no player can crowd out another''s.'
        isPartial:
          type: boolean
          title: is_partial
          description: Earlier ones were dropped.
      title: GetTrailResponse
    meydan.v1.KosMove:
      type: object
      properties:
        fromHole:
          type: integer
          title: from_hole
        toHole:
          type: integer
          title: to_hole
      title: KosMove
      description: Moves one er. The two holes determine which right is spent.
    meydan.v1.KosPosition:
      type: object
      properties:
        ers:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Er'
          title: ers
          description: The ers on the board. The service lists them in order of hole.
        seat:
          type: integer
          title: seat
          description: The seat whose turn it is, from 1. Zero once the game has ended.
        rights:
          type: array
          items:
            type: integer
          title: rights
          description: |-
            The steps of this turn's unused throws, ascending. With none, the seat throws next.
             Empty once the game has ended.
        qualifiedSeats:
          type: array
          items:
            type: integer
          title: qualified_seats
          description: Seats that have thrown a Kös, ascending.
        openedSides:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Side'
          title: opened_sides
          description: Sides that have made their first move, ascending.
        quietTurns:
          type: integer
          title: quiet_turns
          description: Turns that have ended since the last capture.
      title: KosPosition
    meydan.v1.KosRules:
      type: object
      properties:
        mustMove:
          type: boolean
          title: must_move
          description: A right that can be used may not be waived.
        mustRaid:
          type: boolean
          title: must_raid
          description: An er may not pass its gate until it has been through the enemy home.
        enemiesBlock:
          type: boolean
          title: enemies_block
          description: Enemy ers bar the way, as a side's own do.
        quietTurnLimit:
          type: integer
          title: quiet_turn_limit
          description: Turns without a capture that draw the game, at most 2000. Zero means 500.
        waiveLimit:
          type:
            - integer
            - "null"
          title: waive_limit
          description: |-
            From this many turns without a capture, must_move holds until the next one, so that a beaten side
             cannot waive its way to a draw. Zero means never. If it is unset in a rated game, CreateGame fills in
             a tenth of quiet_turn_limit, rounded up. Where a game has none, as older ones do, that too means never.
      title: KosRules
      description: Table rules.
    meydan.v1.KosSetup:
      type: object
      properties:
        rules:
          title: rules
          $ref: '#/components/schemas/meydan.v1.KosRules'
        start:
          title: start
          description: Unset means both homes full. Only for an unrated game.
          $ref: '#/components/schemas/meydan.v1.KosPosition'
      title: KosSetup
      description: How a game of Kös starts. The empty message is the standard game.
    meydan.v1.KosState:
      type: object
      properties:
        rules:
          title: rules
          description: The rules in force, with defaults filled in.
          $ref: '#/components/schemas/meydan.v1.KosRules'
        position:
          title: position
          $ref: '#/components/schemas/meydan.v1.KosPosition'
      title: KosState
    meydan.v1.Leftover:
      type: string
      title: Leftover
      enum:
        - LEFTOVER_UNSPECIFIED
        - LEFTOVER_OWNER
        - LEFTOVER_EMPTY_SIDE
      description: Who takes the stones still in play once a row is empty.
    meydan.v1.LegalMove:
      type: object
      properties:
        move:
          title: move
          description: Pass it to MakeMove as it is.
          $ref: '#/components/schemas/meydan.v1.Move'
        steps:
          type: integer
          title: steps
          description: 'Kös only: the right that it spends.'
        captures:
          type: boolean
          title: captures
          description: In either game.
      title: LegalMove
    meydan.v1.ListEventsRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        afterVersion:
          type: integer
          title: after_version
          description: Zero for the first page, then the last version received.
        pageSize:
          type: integer
          title: page_size
          description: Zero, or more than 1000, means 1000.
        withStates:
          type: boolean
          title: with_states
          description: Also return the states, so that a replay needs no rules. Only within a game's first 20,000 events.
      title: ListEventsRequest
    meydan.v1.ListEventsResponse:
      type: object
      properties:
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        version:
          type: integer
          title: version
          description: The game's current version. More events follow if the last one here is below it.
        states:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameState'
          title: states
          description: The state after each call whose last event is on this page, without deadline, banks or legal moves.
      title: ListEventsResponse
    meydan.v1.ListGamesRequest:
      type: object
      properties:
        playerId:
          type: string
          title: player_id
        activeOnly:
          type: boolean
          title: active_only
          description: Leave out games that have ended.
        pageSize:
          type: integer
          title: page_size
          description: Zero means 20. More than 100 means 100.
        pageToken:
          type: string
          title: page_token
        group:
          type: string
          title: group
          description: In place of player_id. A player sees the group's games that they may read.
      title: ListGamesRequest
    meydan.v1.ListGamesResponse:
      type: object
      properties:
        games:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.ListedGame'
          title: games
        nextPageToken:
          type: string
          title: next_page_token
          description: Empty on the last page. It tells nothing of games that the caller may not read.
      title: ListGamesResponse
    meydan.v1.ListRunningGamesRequest:
      type: object
      properties:
        paused:
          type: boolean
          title: paused
        idleFor:
          title: idle_for
          description: Its last event is at least this old.
          $ref: '#/components/schemas/google.protobuf.Duration'
        overdue:
          type: boolean
          title: overdue
          description: Its timeout or its bot's turn is over five seconds late.
        pageSize:
          type: integer
          title: page_size
          description: Zero means 20. More than 100 means 100.
        pageToken:
          type: string
          title: page_token
      title: ListRunningGamesRequest
      description: A game must meet each filter that is set.
    meydan.v1.ListRunningGamesResponse:
      type: object
      properties:
        games:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.ListedGame'
          title: games
        nextPageToken:
          type: string
          title: next_page_token
      title: ListRunningGamesResponse
      description: A page looks at a bounded number of games, so it can be short or empty before the last.
    meydan.v1.ListSubscriptionsRequest:
      type: object
      title: ListSubscriptionsRequest
    meydan.v1.ListSubscriptionsResponse:
      type: object
      properties:
        subscriptions:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Subscription'
          title: subscriptions
          description: All of them. Creating more than 100 fails with LIMIT_REACHED.
      title: ListSubscriptionsResponse
    meydan.v1.ListedGame:
      type: object
      properties:
        game:
          title: game
          $ref: '#/components/schemas/meydan.v1.Game'
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        annulment:
          title: annulment
          $ref: '#/components/schemas/meydan.v1.Annulment'
      title: ListedGame
    meydan.v1.Maintenance:
      type: object
      properties:
        until:
          title: until
          description: When it ends by itself. Unset if it lasts until it is lifted.
          $ref: '#/components/schemas/google.protobuf.Timestamp'
      title: Maintenance
      description: No game can be created or changed, and no clock runs.
    meydan.v1.MakeMoveRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        playerId:
          type: string
          title: player_id
        requestId:
          type: string
          title: request_id
        expectedVersion:
          type:
            - integer
            - "null"
          title: expected_version
        move:
          title: move
          description: From Turn.legal_moves.
          $ref: '#/components/schemas/meydan.v1.Move'
        expectedTag:
          type: integer
          title: expected_tag
        thinkTime:
          title: think_time
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: MakeMoveRequest
    meydan.v1.MakeMoveResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: MakeMoveResponse
    meydan.v1.MangalaMove:
      type: object
      properties:
        pit:
          type: integer
          title: pit
          description: One of the mover's own pits, 1 to 6.
      title: MangalaMove
    meydan.v1.MangalaPosition:
      type: object
      properties:
        first:
          title: first
          $ref: '#/components/schemas/meydan.v1.MangalaRow'
        second:
          title: second
          $ref: '#/components/schemas/meydan.v1.MangalaRow'
        toMove:
          title: to_move
          description: Unspecified once the game has ended.
          $ref: '#/components/schemas/meydan.v1.Side'
      title: MangalaPosition
    meydan.v1.MangalaRow:
      type: object
      properties:
        pits:
          type: array
          items:
            type: integer
          title: pits
          description: 'Six counts in sowing order: pit 1 first, then on to pit 6 beside the store.'
        store:
          type: integer
          title: store
      title: MangalaRow
    meydan.v1.MangalaRules:
      type: object
      properties:
        leftover:
          title: leftover
          description: Unspecified means LEFTOVER_OWNER.
          $ref: '#/components/schemas/meydan.v1.Leftover'
        marsThreshold:
          type:
            - integer
            - "null"
          title: mars_threshold
          description: A set won by more than this many stones is a mars. Unset means 20; 48, the most, turns mars off.
        sets:
          type: integer
          title: sets
          description: Sets in the match, at most 15. Zero means one.
        playAllSets:
          type: boolean
          title: play_all_sets
          description: Play every set, even once the match is decided.
      title: MangalaRules
    meydan.v1.MangalaSet:
      type: object
      properties:
        firstStones:
          type: integer
          title: first_stones
          description: The stores, leftover stones included.
        secondStones:
          type: integer
          title: second_stones
        winner:
          title: winner
          description: Unspecified for a draw.
          $ref: '#/components/schemas/meydan.v1.Side'
        mars:
          type: boolean
          title: mars
        lostOnTime:
          type: boolean
          title: lost_on_time
          description: The loser's time ran out. The stores are as they stood, without leftovers.
      title: MangalaSet
      description: A finished set.
    meydan.v1.MangalaSetup:
      type: object
      properties:
        rules:
          title: rules
          $ref: '#/components/schemas/meydan.v1.MangalaRules'
        start:
          title: start
          description: Unset means four stones in every pit. Only for an unrated game of one set.
          $ref: '#/components/schemas/meydan.v1.MangalaPosition'
        balancedOpenings:
          type: boolean
          title: balanced_openings
          description: |-
            The service plays the first few moves of each set, by an opening drawn at random from those that are
             proven level. Sets 1 and 2 share one, with sides exchanged, as do 3 and 4. Not with `start`.
      title: MangalaSetup
      description: How a game of Mangala starts. The empty message is one standard set.
    meydan.v1.MangalaState:
      type: object
      properties:
        rules:
          title: rules
          description: The rules in force, with defaults filled in.
          $ref: '#/components/schemas/meydan.v1.MangalaRules'
        position:
          title: position
          $ref: '#/components/schemas/meydan.v1.MangalaPosition'
        lastPlayed:
          title: last_played
          description: Unset at the start of a set.
          $ref: '#/components/schemas/meydan.v1.Pit'
        lastEmptied:
          title: last_emptied
          description: The opponent's pit that the latest move captured. Unset if it captured nothing.
          $ref: '#/components/schemas/meydan.v1.Pit'
        finishedSets:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.MangalaSet'
          title: finished_sets
      title: MangalaState
    meydan.v1.Move:
      type: object
      anyOf:
        - type: object
          properties:
            kos:
              title: kos
              $ref: '#/components/schemas/meydan.v1.KosMove'
          title: kos
        - type: object
          properties:
            mangala:
              title: mangala
              $ref: '#/components/schemas/meydan.v1.MangalaMove'
          title: mangala
        - type: object
          properties:
            waive:
              title: waive
              $ref: '#/components/schemas/meydan.v1.Waive'
          title: waive
      title: Move
    meydan.v1.Notification:
      type: object
      properties:
        id:
          type: string
          title: id
          description: Opaque, and the same on each delivery.
        playerId:
          type: string
          title: player_id
        reason:
          title: reason
          $ref: '#/components/schemas/meydan.v1.NotificationReason'
        game:
          title: game
          $ref: '#/components/schemas/meydan.v1.Game'
        state:
          title: state
          description: As it stands at delivery.
          $ref: '#/components/schemas/meydan.v1.GameState'
        time:
          title: time
          description: When the news arose.
          $ref: '#/components/schemas/google.protobuf.Timestamp'
      title: Notification
    meydan.v1.NotificationReason:
      type: string
      title: NotificationReason
      enum:
        - NOTIFICATION_REASON_UNSPECIFIED
        - NOTIFICATION_REASON_SEATED
        - NOTIFICATION_REASON_YOUR_TURN
        - NOTIFICATION_REASON_TIME_LOW
        - NOTIFICATION_REASON_DRAW_OFFERED
        - NOTIFICATION_REASON_GAME_ENDED
    meydan.v1.NotificationRules:
      type: object
      properties:
        delay:
          title: delay
          description: |-
            How long news waits, so that a player who acts or returns meanwhile is not disturbed.
             At most a day. Unset means 2 seconds.
          $ref: '#/components/schemas/google.protobuf.Duration'
        timeLow:
          title: time_low
          description: |-
            Also warn, without the delay, when this much time is left: once a turn, and again if its deadline is
             moved. From 100 ms to 14 days, and it needs a clock. Unset means never.
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: NotificationRules
      description: Feeds NotificationService for this game.
    meydan.v1.OfferDrawRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        playerId:
          type: string
          title: player_id
        requestId:
          type: string
          title: request_id
      title: OfferDrawRequest
    meydan.v1.OfferDrawResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: OfferDrawResponse
    meydan.v1.Outcome:
      type: object
      properties:
        verdict:
          title: verdict
          $ref: '#/components/schemas/meydan.v1.Verdict'
        reason:
          title: reason
          $ref: '#/components/schemas/meydan.v1.EndReason'
        firstPoints:
          type: number
          title: first_points
          format: double
          description: A win is 1, a mars 2 and a draw a half, summed over sets. A void game scores nothing.
        secondPoints:
          type: number
          title: second_points
          format: double
        mars:
          type: boolean
          title: mars
          description: The winner won at least one set by mars, or was awarded one.
        seat:
          type: integer
          title: seat
          description: The seat that resigned, forfeited, walked away, aborted or did not show. Otherwise zero.
        endTime:
          title: end_time
          $ref: '#/components/schemas/google.protobuf.Timestamp'
        seed:
          type: string
          title: seed
          format: byte
          description: 'Kös only: the seed, with which anyone can check the throws.'
      title: Outcome
    meydan.v1.PauseGameRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        requestId:
          type: string
          title: request_id
        limit:
          title: limit
          description: After this it resumes by itself. From a second to 14 days. Unset means an hour.
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: PauseGameRequest
    meydan.v1.PauseGameResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: PauseGameResponse
    meydan.v1.Pit:
      type: object
      properties:
        side:
          title: side
          $ref: '#/components/schemas/meydan.v1.Side'
        number:
          type: integer
          title: number
          description: 1 to 6. In PitSown.drops, 7 is the side's store.
      title: Pit
    meydan.v1.PitSown:
      type: object
      properties:
        pit:
          title: pit
          $ref: '#/components/schemas/meydan.v1.Pit'
        drops:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Pit'
          title: drops
          description: Where each stone that left the pit fell, in order.
        effect:
          title: effect
          $ref: '#/components/schemas/meydan.v1.SowEffect'
        captured:
          type: integer
          title: captured
          description: Stones that a capture put into the mover's store.
        capturedFrom:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Pit'
          title: captured_from
          description: The pits that the capture emptied, the opponent's first.
      title: PitSown
      description: A Mangala move, with what a client needs to animate it.
    meydan.v1.PlayGameRequest:
      type: object
      anyOf:
        - type: object
          properties:
            abortGame:
              title: abort_game
              $ref: '#/components/schemas/meydan.v1.AbortGameRequest'
          title: abort_game
        - type: object
          properties:
            answerDraw:
              title: answer_draw
              $ref: '#/components/schemas/meydan.v1.AnswerDrawRequest'
          title: answer_draw
        - type: object
          properties:
            makeMove:
              title: make_move
              $ref: '#/components/schemas/meydan.v1.MakeMoveRequest'
          title: make_move
        - type: object
          properties:
            offerDraw:
              title: offer_draw
              $ref: '#/components/schemas/meydan.v1.OfferDrawRequest'
          title: offer_draw
        - type: object
          properties:
            resign:
              title: resign
              $ref: '#/components/schemas/meydan.v1.ResignRequest'
          title: resign
        - type: object
          properties:
            sendSignal:
              title: send_signal
              $ref: '#/components/schemas/meydan.v1.SendSignalRequest'
          title: send_signal
        - type: object
          properties:
            throwSticks:
              title: throw_sticks
              $ref: '#/components/schemas/meydan.v1.ThrowSticksRequest'
          title: throw_sticks
        - type: object
          properties:
            watch:
              title: watch
              $ref: '#/components/schemas/meydan.v1.WatchGameRequest'
          title: watch
      title: PlayGameRequest
      description: |-
        The first request is `watch`, and no later one is. The others may leave out game_id and player_id,
         and may name no other. One with no field set is a heartbeat, and gets no answer.
         Requests are taken in order, and each counts toward the player's limit of calls.
    meydan.v1.PlayGameResponse:
      type: object
      properties:
        update:
          title: update
          description: Unset in a message that has only answers.
          $ref: '#/components/schemas/meydan.v1.WatchGameResponse'
        answers:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Answer'
          title: answers
          description: One for each request after `watch`, in order. It comes with the request's events or after them.
      title: PlayGameResponse
      description: |-
        The stream goes on and ends as WatchGame's does, and answers each request that it took before it ends with OK.
         After a failure, a request without an answer may have taken effect: send it again, on a new stream or as a call.
    meydan.v1.Presence:
      type: object
      properties:
        absent:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Absence'
          title: absent
          description: The players who are away. Bots never are.
      title: Presence
      description: Only in a running game that tracks it. It is not part of the log.
    meydan.v1.PresenceRules:
      type: object
      properties:
        absenceLimit:
          title: absence_limit
          description: |-
            How long a player may stay absent, from a second to a day, counted from when they turned absent,
             took the seat, threw or moved, whichever is latest. Outages and pauses don't count. Past it they lose,
             with END_REASON_LEFT, or void the game as a no-show if they never threw or moved. Unset means no limit.

             They lose only on their own side's turn, once that has lasted ten seconds, or the limit if it is less.
             And they lose only while someone is at the table, which a seat's own bot always is and a stand-in never.
             At an empty table the limits wait, and they start again when a player returns, throws or moves. If none
             does within ten more minutes, the game is void if both sides left within ten seconds. Otherwise a side with
             only stand-ins loses, the first to go if both, and failing that the side to move.
             A no-show's void waits for none of this.
          $ref: '#/components/schemas/google.protobuf.Duration'
        standIn:
          title: stand_in
          description: |-
            Past the limit, this bot plays the seat instead, until the player is present again, or throws or moves.
             In team Kös it also takes over for good from a player who resigns while their partner plays on.
             A player who takes a turn back has the time that they had left in it. At an empty table
             no stand-in comes or plays, if the game has an absence_limit.
          $ref: '#/components/schemas/meydan.v1.BotLevel'
      title: PresenceRules
      description: |-
        A player is present while they hold a WatchGame or PlayGame stream on the game, on any replica. They turn
         absent within a second of closing their last one. One that the service ended counts as open for 5 more seconds,
         so that they can come back. One whose replica died or froze counts for 10 to 15, or until its client must
         have noticed if that is longer: three of that stream's heartbeats, and 5 seconds.
    meydan.v1.PullNotificationsRequest:
      type: object
      properties:
        maxNotifications:
          type: integer
          title: max_notifications
        wait:
          title: wait
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: PullNotificationsRequest
      description: Its fields are as in PullResultsRequest.
    meydan.v1.PullNotificationsResponse:
      type: object
      properties:
        notifications:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Notification'
          title: notifications
      title: PullNotificationsResponse
    meydan.v1.PullResultsRequest:
      type: object
      properties:
        subscription:
          type: string
          title: subscription
        maxResults:
          type: integer
          title: max_results
          description: Zero means 100. More than 256 means 256.
        wait:
          title: wait
          description: |-
            How long to wait for the first, at most 10 seconds. Unset means not at all.
             The wait ends in time for the call's deadline.
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: PullResultsRequest
    meydan.v1.PullResultsResponse:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameResult'
          title: results
      title: PullResultsResponse
    meydan.v1.ReplaceSeatRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        requestId:
          type: string
          title: request_id
        seat:
          type: integer
          title: seat
        occupant:
          title: occupant
          description: A bot, or a player who has held no other seat in this game. A game takes at most 16 replacements.
          $ref: '#/components/schemas/meydan.v1.Seat'
      title: ReplaceSeatRequest
    meydan.v1.ReplaceSeatResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: ReplaceSeatResponse
    meydan.v1.ResignRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        playerId:
          type: string
          title: player_id
        requestId:
          type: string
          title: request_id
      title: ResignRequest
    meydan.v1.ResignResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: ResignResponse
    meydan.v1.ResumeGameRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        requestId:
          type: string
          title: request_id
      title: ResumeGameRequest
    meydan.v1.ResumeGameResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: ResumeGameResponse
    meydan.v1.ReviewGameRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
      title: ReviewGameRequest
    meydan.v1.ReviewGameResponse:
      type: object
      properties:
        moves:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.ReviewedMove'
          title: moves
        seats:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.SeatReview'
          title: seats
          description: On the last message only. Seat 1 first.
      title: ReviewGameResponse
      description: The first message comes at once. One with neither field is a heartbeat.
    meydan.v1.ReviewedMove:
      type: object
      properties:
        version:
          type: integer
          title: version
          description: Of its event.
        seat:
          type: integer
          title: seat
        played:
          title: played
          $ref: '#/components/schemas/meydan.v1.ScoredMove'
        best:
          title: best
          $ref: '#/components/schemas/meydan.v1.ScoredMove'
        thinkTime:
          title: think_time
          description: From the position's arising to the move, less its lag.
          $ref: '#/components/schemas/google.protobuf.Duration'
        hard:
          type: boolean
          title: hard
          description: None of the moves that look best two moves ahead is a best one.
      title: ReviewedMove
      description: A move that had an alternative.
    meydan.v1.RightsWaived:
      type: object
      properties:
        rights:
          type: array
          items:
            type: integer
          title: rights
        forced:
          type: boolean
          title: forced
          description: None of them could be used.
      title: RightsWaived
      description: The turn ended with rights unused.
    meydan.v1.ScoredMove:
      type: object
      properties:
        move:
          title: move
          $ref: '#/components/schemas/meydan.v1.Move'
        score:
          type: number
          title: score
          format: double
          description: 'The mover''s expected lead: in stones at the end of the set, or in ers.'
        exact:
          type: boolean
          title: exact
          description: The score is proven under best play, not estimated.
      title: ScoredMove
    meydan.v1.Seat:
      type: object
      anyOf:
        - type: object
          properties:
            bot:
              title: bot
              $ref: '#/components/schemas/meydan.v1.BotLevel'
          title: bot
        - type: object
          properties:
            playerId:
              type: string
              title: player_id
              description: 1 to 128 bytes without control characters, compared exactly.
          title: player_id
      title: Seat
    meydan.v1.SeatChanged:
      type: object
      properties:
        occupant:
          title: occupant
          $ref: '#/components/schemas/meydan.v1.Seat'
        standIn:
          title: stand_in
          $ref: '#/components/schemas/meydan.v1.BotLevel'
      title: SeatChanged
      description: The event's seat has a new occupant, or a stand-in has taken it or given it back.
    meydan.v1.SeatReview:
      type: object
      properties:
        choices:
          type: integer
          title: choices
        bestChoices:
          type: integer
          title: best_choices
          description: Those that scored as well as the best.
        meanLoss:
          type: number
          title: mean_loss
          format: double
        hardChoices:
          type: integer
          title: hard_choices
          description: The same two counts over the hard choices alone.
        bestHardChoices:
          type: integer
          title: best_hard_choices
      title: SeatReview
      description: Counts only the choices that the seat's occupant made, not the clock's or a stand-in's.
    meydan.v1.SeatState:
      type: object
      properties:
        occupant:
          title: occupant
          $ref: '#/components/schemas/meydan.v1.Seat'
        standIn:
          title: stand_in
          description: The bot that is playing for the occupant, if any.
          $ref: '#/components/schemas/meydan.v1.BotLevel'
        bank:
          title: bank
          description: The bank as the current turn began or resumed, with any adjustment since. Unset without one.
          $ref: '#/components/schemas/google.protobuf.Duration'
        timeouts:
          type: integer
          title: timeouts
          description: The seat's timeouts in the whole game, and the turns that a stand-in played in it.
        standInTurns:
          type: integer
          title: stand_in_turns
        ownTurns:
          type: integer
          title: own_turns
          description: The turns in which an occupant threw or moved for themselves.
      title: SeatState
    meydan.v1.SendSignalRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        playerId:
          type: string
          title: player_id
        code:
          type: integer
          title: code
          description: Its meaning is the app's. From 1 to 65535.
      title: SendSignalRequest
    meydan.v1.SendSignalResponse:
      type: object
      title: SendSignalResponse
    meydan.v1.SetMaintenanceRequest:
      type: object
      properties:
        on:
          type: boolean
          title: on
        limit:
          title: limit
          description: After this it ends by itself. From a second to 14 days. Unset means only when it is lifted.
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: SetMaintenanceRequest
    meydan.v1.SetMaintenanceResponse:
      type: object
      properties:
        maintenance:
          title: maintenance
          $ref: '#/components/schemas/meydan.v1.Maintenance'
      title: SetMaintenanceResponse
    meydan.v1.Side:
      type: string
      title: Side
      enum:
        - SIDE_UNSPECIFIED
        - SIDE_FIRST
        - SIDE_SECOND
      description: One of a game's two sides. Odd seats play the first side, even seats the second.
    meydan.v1.Signal:
      type: object
      properties:
        seat:
          type: integer
          title: seat
        code:
          type: integer
          title: code
      title: Signal
    meydan.v1.SowEffect:
      type: string
      title: SowEffect
      enum:
        - SOW_EFFECT_UNSPECIFIED
        - SOW_EFFECT_NONE
        - SOW_EFFECT_EXTRA_TURN
        - SOW_EFFECT_EVEN_CAPTURE
        - SOW_EFFECT_OPPOSITE_CAPTURE
      description: What the last stone did.
    meydan.v1.SticksThrown:
      type: object
      properties:
        open:
          type: array
          items:
            type: boolean
          title: open
          description: Four entries.
        result:
          title: result
          $ref: '#/components/schemas/meydan.v1.Throw'
        extraThrow:
          type: boolean
          title: extra_throw
        index:
          type: integer
          title: index
          description: Throws made in this game before this one.
        entropy:
          type: string
          title: entropy
          format: byte
          description: The seat's entropy, if it has sent any.
      title: SticksThrown
      description: |-
        One throw. Its sticks are the low four bits of the first byte of
         HMAC-SHA256(key = seed, message = index as 8 big-endian bytes, then entropy):
         stick i is open if bit i is set.
    meydan.v1.StreamNotificationsRequest:
      type: object
      properties:
        maxUnacked:
          type: integer
          title: max_unacked
          description: The stream pauses while this many are unacknowledged. Zero means 100. More than 1000 means 1000.
      title: StreamNotificationsRequest
    meydan.v1.StreamNotificationsResponse:
      type: object
      properties:
        notifications:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Notification'
          title: notifications
      title: StreamNotificationsResponse
      description: The first message comes at once. One without notifications is a heartbeat.
    meydan.v1.StreamResultsRequest:
      type: object
      properties:
        subscription:
          type: string
          title: subscription
        maxUnacked:
          type: integer
          title: max_unacked
          description: |-
            The stream pauses while this many of its results are unacknowledged.
             Zero means 100. More than 1000 means 1000.
      title: StreamResultsRequest
    meydan.v1.StreamResultsResponse:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameResult'
          title: results
      title: StreamResultsResponse
      description: The first message comes at once. One without results is a heartbeat.
    meydan.v1.Subscription:
      type: object
      properties:
        name:
          type: string
          title: name
        ackTimeout:
          title: ack_timeout
          $ref: '#/components/schemas/google.protobuf.Duration'
        backlog:
          type:
            - integer
            - string
          title: backlog
          format: int64
          description: Results not yet acknowledged, whether delivered or not.
      title: Subscription
    meydan.v1.Throw:
      type: string
      title: Throw
      enum:
        - THROW_UNSPECIFIED
        - THROW_KOS
        - THROW_IKILINC
        - THROW_UCULUNC
        - THROW_AK_DORT
        - THROW_ALTI
      description: A throw, named by how many sticks fall open. The number is its steps.
    meydan.v1.ThrowSticksRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        playerId:
          type: string
          title: player_id
        requestId:
          type: string
          title: request_id
        expectedVersion:
          type:
            - integer
            - "null"
          title: expected_version
        entropy:
          type: string
          title: entropy
          format: byte
          description: |-
            Up to 32 bytes of the player's own, so that the service cannot have picked a seed against
             them. The first non-empty value that a seat sends goes into all of its throws from then on.
             Later ones are ignored, or whoever learnt the seed could choose each throw.
        expectedTag:
          type: integer
          title: expected_tag
        thinkTime:
          title: think_time
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: ThrowSticksRequest
    meydan.v1.ThrowSticksResponse:
      type: object
      properties:
        state:
          title: state
          $ref: '#/components/schemas/meydan.v1.GameState'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
        replayed:
          type: boolean
          title: replayed
      title: ThrowSticksResponse
    meydan.v1.TimeControl:
      type: object
      properties:
        turnTime:
          title: turn_time
          description: |-
            Time for a turn, from 100 ms to 14 days, before any bank is drawn on. In Kös that covers the throws
             and all their moves. In Mangala every move, an extra one too, is a turn. Draw offers leave the
             deadline alone.
          $ref: '#/components/schemas/google.protobuf.Duration'
        firstTurnGrace:
          title: first_turn_grace
          description: Added to each seat's first deadline, so that its client can connect. At most an hour.
          $ref: '#/components/schemas/google.protobuf.Duration'
        forfeitAfter:
          type: integer
          title: forfeit_after
          description: |-
            A seat's timeout of this number in a row plays no move, and loses the game. Zero means never.
             A turn that the player finishes in time starts the count again.
        abortOnNoShow:
          type: boolean
          title: abort_on_no_show
          description: Void the game if a player times out without ever having thrown or moved.
        bank:
          title: bank
          description: |-
            Each seat's reserve, from a second to 14 days, spent once a turn's turn_time has gone. Every set
             starts with a full one. With a bank, turn_time may be zero, as on a chess clock, provided that
             forfeit_after is 1 or timeout_loses_set is on.
          $ref: '#/components/schemas/google.protobuf.Duration'
        increment:
          title: increment
          description: Added to a seat's bank when it finishes a turn in time. At most an hour. It needs a bank.
          $ref: '#/components/schemas/google.protobuf.Duration'
        timeoutLosesSet:
          type: boolean
          title: timeout_loses_set
          description: Mangala only. A timeout plays no move and loses the set, for 1 point, and the match goes on.
        lagAllowance:
          title: lag_allowance
          description: |-
            Keeps the network off the clock, for a client that sends think_time. What an action took beyond its
             think_time is given back, out of the seat's quota. That starts at three allowances, gains one with each
             throw or move that is taken, and holds at most seven. Until a seat first sends a think_time, it gains one a turn.
             From then on, its timeouts wait past the deadline for as long as its quota, up to two seconds.
             A late move that stands in that time pays for it from the quota.
             At most 2 seconds. Unset means 400 ms, and zero gives nothing back.
          $ref: '#/components/schemas/google.protobuf.Duration'
        firstMoveLimit:
          title: first_move_limit
          description: |-
            A player who has never thrown or moved has only this long for their turn, and then the game is void,
             with END_REASON_NO_SHOW. Turn.deadline shows it. Outages and pauses don't count. From a second to a day.
             Unset means no such limit.
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: TimeControl
      description: |-
        When a player's time runs out, the service plays the rest of their turn at random, never waiving.
         A move that arrives late still stands if it gets there first, unless the timeout would have lost the
         game or the set: then the timeout takes effect, and the move fails as it would after it. A move is late if its
         arrival, less its lag, is not before the deadline. So with no time left, every move is late.
    meydan.v1.TrailEntry:
      type: object
      properties:
        time:
          title: time
          $ref: '#/components/schemas/google.protobuf.Timestamp'
        seat:
          type: integer
          title: seat
        kind:
          title: kind
          $ref: '#/components/schemas/meydan.v1.TrailKind'
        reason:
          title: reason
          description: For TRAIL_KIND_REFUSED.
          $ref: '#/components/schemas/meydan.v1.ErrorReason'
      title: TrailEntry
    meydan.v1.TrailKind:
      type: string
      title: TrailKind
      enum:
        - TRAIL_KIND_UNSPECIFIED
        - TRAIL_KIND_ARRIVED
        - TRAIL_KIND_CLOSED
        - TRAIL_KIND_FELL_SILENT
        - TRAIL_KIND_CUT_OFF
        - TRAIL_KIND_REFUSED
        - TRAIL_KIND_ACTED_FOR
    meydan.v1.Turn:
      type: object
      properties:
        seat:
          type: integer
          title: seat
          description: From 1.
        side:
          title: side
          $ref: '#/components/schemas/meydan.v1.Side'
        playerId:
          type: string
          title: player_id
          description: Empty for a bot, a stand-in too.
        mustThrow:
          type: boolean
          title: must_throw
          description: ThrowSticks comes next, and legal_moves is empty.
        legalMoves:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.LegalMove'
          title: legal_moves
          description: Every move that MakeMove accepts now.
        deadline:
          title: deadline
          description: Unset without a clock.
          $ref: '#/components/schemas/google.protobuf.Timestamp'
      title: Turn
      description: Who acts next, and how they may.
    meydan.v1.Verdict:
      type: string
      title: Verdict
      enum:
        - VERDICT_UNSPECIFIED
        - VERDICT_FIRST_WON
        - VERDICT_SECOND_WON
        - VERDICT_DRAW
        - VERDICT_VOID
    meydan.v1.Waive:
      type: object
      title: Waive
      description: Gives up the turn's remaining rights.
    meydan.v1.WatchGameRequest:
      type: object
      properties:
        gameId:
          type: string
          title: game_id
        afterVersion:
          type:
            - integer
            - "null"
          title: after_version
          description: |-
            Send the events after this version: zero for the whole game.
             Unset starts from the current state, without past events.
        afterTag:
          type: integer
          title: after_tag
          description: That event's tag, which the service checks. Zero skips the check.
        playerId:
          type: string
          title: player_id
          description: |-
            Whose presence the stream shows. A player's token implies it. A backend that relays the game to a
             player names them here. Anyone else who names another player gets FORBIDDEN.
        heartbeat:
          title: heartbeat
          description: |-
            The quiet after which this stream gets a heartbeat, from a second to a day. It gets one at least as often as
             the server's own, which is also what unset means. A client of PlayGame that sets it must send a request as often
             as it has set, and after three that it misses, the stream ends with UNAVAILABLE and counts as closed by the player.
          $ref: '#/components/schemas/google.protobuf.Duration'
      title: WatchGameRequest
    meydan.v1.WatchGameResponse:
      type: object
      properties:
        game:
          title: game
          description: On the first message only.
          $ref: '#/components/schemas/meydan.v1.Game'
        events:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.GameEvent'
          title: events
          description: At most 256. A client that has fallen behind gets several moves in one message.
        state:
          title: state
          description: The state after these events. Unset while more past events are still to come.
          $ref: '#/components/schemas/meydan.v1.GameState'
        serverTime:
          title: server_time
          $ref: '#/components/schemas/google.protobuf.Timestamp'
        presence:
          title: presence
          description: On the first message, and on each change, which may come without events or state.
          $ref: '#/components/schemas/meydan.v1.Presence'
        signals:
          type: array
          items:
            $ref: '#/components/schemas/meydan.v1.Signal'
          title: signals
        maintenance:
          title: maintenance
          description: On each message during maintenance, and one is sent when that begins and when it ends.
          $ref: '#/components/schemas/meydan.v1.Maintenance'
      title: WatchGameResponse
      description: |-
        The first message comes at once. A later one with neither events nor state is a heartbeat,
         sent after 15 seconds of quiet by default.
paths:
  /meydan.v1.AnalysisService/Analyze:
    post:
      tags:
        - AnalysisService
      summary: Analyze
      description: Backends only. Fails with GAME_OVER or MUST_THROW where there is no move to rank.
      operationId: AnalysisService_Analyze
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.AnalyzeRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.AnalyzeResponse'
  /meydan.v1.ArbiterService/Adjudicate:
    post:
      tags:
        - ArbiterService
      summary: Adjudicate
      description: Ends the game with that verdict, scored as a resignation, an agreed draw or an abort would be.
      operationId: ArbiterService_Adjudicate
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.AdjudicateRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.AdjudicateResponse'
  /meydan.v1.ArbiterService/AdjustClock:
    post:
      tags:
        - ArbiterService
      summary: AdjustClock
      description: Changes a seat's bank, never below zero. Without banks it moves the deadline of the seat whose turn it is.
      operationId: ArbiterService_AdjustClock
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.AdjustClockRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.AdjustClockResponse'
  /meydan.v1.ArbiterService/AnnulGame:
    post:
      tags:
        - ArbiterService
      summary: AnnulGame
      description: |-
        Strikes the result of an ended game, an archived one too. It adds no event, and cannot be undone.
         Repeating it returns the first annulment. Fails with GAME_RUNNING before the end.
      operationId: ArbiterService_AnnulGame
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.AnnulGameRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.AnnulGameResponse'
  /meydan.v1.ArbiterService/PauseGame:
    post:
      tags:
        - ArbiterService
      summary: PauseGame
      description: |-
        Stops clocks, bots and absence limits. Players may still resign or agree a draw.
         On a paused game it sets a new end to the pause.
      operationId: ArbiterService_PauseGame
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.PauseGameRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.PauseGameResponse'
  /meydan.v1.ArbiterService/ReplaceSeat:
    post:
      tags:
        - ArbiterService
      summary: ReplaceSeat
      description: |-
        The newcomer takes over the seat as it stands, bank included, and the game joins their list. The former
         player can no longer act. They keep it in their history, and may still read it.
      operationId: ArbiterService_ReplaceSeat
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.ReplaceSeatRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.ReplaceSeatResponse'
  /meydan.v1.ArbiterService/ResumeGame:
    post:
      tags:
        - ArbiterService
      summary: ResumeGame
      description: The turn goes on with the time that it had left. On a game that is not paused it changes nothing.
      operationId: ArbiterService_ResumeGame
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.ResumeGameRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.ResumeGameResponse'
  /meydan.v1.GameService/AbortGame:
    post:
      tags:
        - GameService
      summary: AbortGame
      description: |-
        Ends a game without a result. For backends and arbiters, and for a player as allow_abort says.
         Any other player gets FORBIDDEN.
      operationId: GameService_AbortGame
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.AbortGameRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.AbortGameResponse'
  /meydan.v1.GameService/AnswerDraw:
    post:
      tags:
        - GameService
      summary: AnswerDraw
      operationId: GameService_AnswerDraw
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.AnswerDrawRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.AnswerDrawResponse'
  /meydan.v1.GameService/CreateGame:
    post:
      tags:
        - GameService
      summary: CreateGame
      description: Backends only. Repeating it with the same game_id and contents returns the same game.
      operationId: GameService_CreateGame
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.CreateGameRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.CreateGameResponse'
  /meydan.v1.GameService/ErasePlayer:
    post:
      tags:
        - GameService
      summary: ErasePlayer
      description: |-
        Backends only. Puts one random pseudonym in place of the player's id in all their ended games, in
         Redis and the archive. Opponents keep the games, which still verify. No result that is delivered
         afterwards has the id. Labels, game ids and groups stay as they are. It fails with GAME_RUNNING while a running game
         names the player. Repeat it until it succeeds; then repeating it changes nothing.
      operationId: GameService_ErasePlayer
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.ErasePlayerRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.ErasePlayerResponse'
  /meydan.v1.GameService/GetState:
    post:
      tags:
        - GameService
      summary: GetState
      description: Reflects every call that returned before it began, on any replica.
      operationId: GameService_GetState
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.GetStateRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.GetStateResponse'
  /meydan.v1.GameService/ListEvents:
    post:
      tags:
        - GameService
      summary: ListEvents
      description: A game's log, oldest first.
      operationId: GameService_ListEvents
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.ListEventsRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.ListEventsResponse'
  /meydan.v1.GameService/ListGames:
    post:
      tags:
        - GameService
      summary: ListGames
      description: A player's or a group's games, newest first.
      operationId: GameService_ListGames
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.ListGamesRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.ListGamesResponse'
  /meydan.v1.GameService/MakeMove:
    post:
      tags:
        - GameService
      summary: MakeMove
      operationId: GameService_MakeMove
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.MakeMoveRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.MakeMoveResponse'
  /meydan.v1.GameService/OfferDraw:
    post:
      tags:
        - GameService
      summary: OfferDraw
      description: |-
        The offer stands until the other side answers it, or throws or moves, which needs no event.
         A side may offer again only after it has thrown or moved. The clock's moves count for both.
         Offering while the other side's offer stands accepts it.
      operationId: GameService_OfferDraw
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.OfferDrawRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.OfferDrawResponse'
  /meydan.v1.GameService/Resign:
    post:
      tags:
        - GameService
      summary: Resign
      description: |-
        Loses the game for the player's side. Allowed out of turn. Here and in draws, either
         partner of a team speaks for both, but see PresenceRules.stand_in.
      operationId: GameService_Resign
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.ResignRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.ResignResponse'
  /meydan.v1.GameService/SendSignal:
    post:
      tags:
        - GameService
      summary: SendSignal
      description: |-
        Passes a number, such as an emote's, to the game's open streams. It is not stored, and may be lost.
         A seat may send three at once and then one every two seconds.
      operationId: GameService_SendSignal
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.SendSignalRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.SendSignalResponse'
  /meydan.v1.GameService/ThrowSticks:
    post:
      tags:
        - GameService
      summary: ThrowSticks
      description: |-
        Kös only. Throws the turn's whole chain, since no decision falls between its throws, and
         returns an event for each. If no right can be used, the turn passes.
      operationId: GameService_ThrowSticks
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.ThrowSticksRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.ThrowSticksResponse'
  /meydan.v1.NotificationService/AckNotifications:
    post:
      tags:
        - NotificationService
      summary: AckNotifications
      description: Repeating it is harmless.
      operationId: NotificationService_AckNotifications
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.AckNotificationsRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.AckNotificationsResponse'
  /meydan.v1.NotificationService/PullNotifications:
    post:
      tags:
        - NotificationService
      summary: PullNotifications
      description: StreamNotifications for a gateway that cannot stay connected.
      operationId: NotificationService_PullNotifications
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.PullNotificationsRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.PullNotificationsResponse'
  /meydan.v1.OperatorService/GetOverview:
    post:
      tags:
        - OperatorService
      summary: GetOverview
      operationId: OperatorService_GetOverview
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.GetOverviewRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.GetOverviewResponse'
  /meydan.v1.OperatorService/GetTrail:
    post:
      tags:
        - OperatorService
      summary: GetTrail
      description: What befell a game outside its log, an archived one too.
      operationId: OperatorService_GetTrail
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.GetTrailRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.GetTrailResponse'
  /meydan.v1.OperatorService/ListRunningGames:
    post:
      tags:
        - OperatorService
      summary: ListRunningGames
      description: Every running game, in no set order. One that runs throughout the paging is listed exactly once.
      operationId: OperatorService_ListRunningGames
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.ListRunningGamesRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.ListRunningGamesResponse'
  /meydan.v1.OperatorService/SetMaintenance:
    post:
      tags:
        - OperatorService
      summary: SetMaintenance
      description: |-
        Backends only. Once it has turned maintenance on and returned, no replica creates or changes a game,
         and the time until its end counts as an outage. Reads, streams, feeds and readiness go on. It is kept in the
         store, so it outlasts a restart, and goes with a copy of the store. Repeat it until it succeeds.
      operationId: OperatorService_SetMaintenance
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.SetMaintenanceRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.SetMaintenanceResponse'
  /meydan.v1.ResultService/AckResults:
    post:
      tags:
        - ResultService
      summary: AckResults
      description: Marks results as handled. Repeating it is harmless.
      operationId: ResultService_AckResults
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.AckResultsRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.AckResultsResponse'
  /meydan.v1.ResultService/CreateSubscription:
    post:
      tags:
        - ResultService
      summary: CreateSubscription
      description: It starts at the oldest result kept. Repeating the call only sets ack_timeout again.
      operationId: ResultService_CreateSubscription
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.CreateSubscriptionRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.CreateSubscriptionResponse'
  /meydan.v1.ResultService/DeleteSubscription:
    post:
      tags:
        - ResultService
      summary: DeleteSubscription
      description: |-
        A subscription keeps its unacknowledged results for ever, so delete one that is retired.
         Its streams end with NOT_FOUND.
      operationId: ResultService_DeleteSubscription
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.DeleteSubscriptionRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.DeleteSubscriptionResponse'
  /meydan.v1.ResultService/ListSubscriptions:
    post:
      tags:
        - ResultService
      summary: ListSubscriptions
      operationId: ResultService_ListSubscriptions
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.ListSubscriptionsRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.ListSubscriptionsResponse'
  /meydan.v1.ResultService/PullResults:
    post:
      tags:
        - ResultService
      summary: PullResults
      description: StreamResults for a consumer that cannot stay connected. It shares the work in the same way.
      operationId: ResultService_PullResults
      parameters:
        - name: Connect-Timeout-Ms
          in: header
          schema:
            $ref: '#/components/schemas/connect-timeout-header'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/meydan.v1.PullResultsRequest'
        required: true
      responses:
        default:
          description: Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/connect.error'
        "200":
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/meydan.v1.PullResultsResponse'
tags:
  - name: AnalysisService
    description: Ranks moves, for hints, puzzles and game review.
  - name: ArbiterService
    description: |-
      Steps into running games. For backends and arbiters. Each change is an event with ACTOR_ARBITER,
       and request_id works as in GameService. On an ended game all but AnnulGame fail with GAME_OVER.
  - name: GameService
    description: |-
      Creates and plays games. Any replica serves any call.

       A call that changes a game happens whole or not at all. These fields mean the same in each:

       - player_id: who acts. A player's token implies it; a backend's call must give it.
       - request_id: optional, up to 64 bytes, unique among one player's calls in one game.
         Repeating a call that succeeded changes nothing, and returns its events again with the
         current state and `replayed` set, whatever has happened since. So after UNAVAILABLE or
         DEADLINE_EXCEEDED, which leave the outcome unknown, send the same request again.
       - expected_version: optional. The call fails with ABORTED if the game has not reached that
         version, or has since seen a throw, a move, or the end of a set or of the game. Draw offers,
         clock restarts, pauses, adjustments and changes of seat don't count.
         Even without it, a throw or move that loses a race to another fails with ABORTED.
       - expected_tag: optional, the tag of that version. The call also fails with ABORTED if the game's
         event of that version has another, as after a failover that lost moves.
       - think_time: optional. How long the client showed this position before the player acted, by its own
         monotonic clock. See TimeControl.lag_allowance.

       Two requests are the same if their parsed contents are, with defaults filled in, apart from think_time.
       What is promised here holds as long as Redis keeps the writes that it has acknowledged.

       With an archive, reads of an ended game go on past the retention time. A game_id then names the
       newest game that had it, and a uid in its place names an older one. Past the retention time, a change
       fails with GAME_OVER even if it is a repeat. But a game_id stays taken for seven days after its game's
       end, or for --retention if that is given: until then a repeat of CreateGame never makes a second game.

       Failures carry a google.rpc.ErrorInfo; see error.proto.
  - name: NotificationService
    description: |-
      Tells a push gateway what absent players should hear, in games with NotificationRules.
       For backends and feed readers.

       All streams share the work. A notification comes at least once, and again 30 seconds later until it
       is acknowledged. It is dropped once it is no longer true, once its player has been present, or after
       a day, so a gateway that was down sends nothing stale. A player's own action never notifies them.
       What a stream sent may not have arrived, so a turn that is unanswered when its player turns absent is
       announced too, once.
  - name: OperatorService
    description: For those who run the service and answer its players. Readers and arbiters may call all but SetMaintenance.
  - name: ResultService
    description: |-
      Feeds ended games to rating systems and the like. For backends and feed readers.

       Each subscription gets every result at least once, and the streams of one subscription
       share the work. Deduplicate on Game.uid. Results come in roughly the order in which games
       ended. One is dropped when it is past the retention time and no subscription still needs it.

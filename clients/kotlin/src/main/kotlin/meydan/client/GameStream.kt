package meydan.client

import io.grpc.Channel
import io.grpc.StatusException
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.channels.ReceiveChannel
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.consumeAsFlow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.produceIn
import kotlinx.coroutines.supervisorScope
import kotlinx.coroutines.withTimeoutOrNull
import meydan.v1.GameServiceGrpcKt.GameServiceCoroutineStub
import meydan.v1.PlayGameRequest
import meydan.v1.WatchGameRequest
import meydan.v1.WatchGameResponse
import meydan.v1.copy
import meydan.v1.playGameRequest
import java.util.UUID
import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeSource
import kotlin.time.measureTimedValue

/** For a proxy that waits for the end of the requests. It is well within a player's time to come back. */
private val LONGEST_WAIT_FOR_PLAY = 2.seconds

private class Opened(val first: WatchGameResponse, val rest: ReceiveChannel<WatchGameResponse>)

/** A game's stream and its player's actions: `PlayGame`, or `WatchGame` and calls where a proxy or server won't carry that. */
internal class GameStream(private val caller: Caller) {
    private val usualPace = Pace(caller.options.silence)

    @Volatile var pace = usualPace

    /** Of the latest action, or else of opening the stream. */
    @Volatile var roundTrip = Duration.ZERO

    @Volatile private var outbox: Outbox? = null

    fun open(channel: Channel, request: WatchGameRequest): Flow<WatchGameResponse> = flow {
        val games = GameServiceCoroutineStub(channel)
        supervisorScope {
            val asked = pace.heartbeat
            var opened = openAtPace(games, request)
            if (pace.heartbeat < asked) {
                // Only a stream shows the game's clock. It stays open meanwhile, so that the player stays present.
                opened = openAtPace(games, request).also { opened.rest.cancel() }
            }
            emit(opened.first)
            emitAll(opened.rest)
        }
    }

    /** Sends it on the stream if that is open, and otherwise as a call. Gives the game's version after it. */
    suspend fun act(isStillWanted: () -> Boolean, build: (requestId: String) -> PlayGameRequest): Int {
        val requestId = UUID.randomUUID().toString()
        val request = build(requestId)
        // After a try that an open stream has failed or left waiting, the others are calls, which may reach another replica.
        var isByCalls = false

        suspend fun send(channel: Channel): Int {
            val answering = outbox?.takeUnless { isByCalls }?.ask(requestId, request)
                ?: return GameServiceCoroutineStub(channel).call(request)
            isByCalls = true
            val answer = answering.await()
            isByCalls = answer != null
            if (answer == null) throw MeydanException.Unreachable("the stream closed before its answer")
            if (answer.hasFailure()) throw answer.failure.toMeydanException()
            return answer.version
        }
        return caller.call(firstTry = pace.limit, isStillWanted = isStillWanted) { channel -> timed { send(channel) } }
    }

    private inline fun <T> timed(work: () -> T): T = measureTimedValue(work).also { roundTrip = it.duration }.value

    /** It then takes the pace that the stream's game calls for. */
    private suspend fun CoroutineScope.openAtPace(games: GameServiceCoroutineStub, request: WatchGameRequest): Opened {
        val opened = timed { playOrWatch(games, request.copy { heartbeat = pace.heartbeat.toProto() }) }
        if (request.playerId.isNotEmpty()) pace = usualPace.inGame(opened.first.game)
        return opened
    }

    private suspend fun CoroutineScope.playOrWatch(games: GameServiceCoroutineStub, watch: WatchGameRequest): Opened {
        val played = play(games, watch).produceIn(this)
        val first = withTimeoutOrNull(minOf(LONGEST_WAIT_FOR_PLAY, caller.options.callTimeout / 2)) { played.receiveCatching() }
        (first?.exceptionOrNull() as? StatusException)?.let { if (it.isFromService()) throw it }
        first?.getOrNull()?.let { return Opened(it, played) }
        played.cancel()
        val watched = games.watchGame(watch).produceIn(this)
        return Opened(watched.receiveCatching().orFail(), watched)
    }

    private fun play(games: GameServiceCoroutineStub, watch: WatchGameRequest): Flow<WatchGameResponse> = flow {
        val own = Outbox()
        own.requests.trySend(playGameRequest { this.watch = watch })
        var lastHeartbeat = TimeSource.Monotonic.markNow()
        try {
            games.playGame(own.requests.consumeAsFlow()).collect { response ->
                outbox = own
                // It goes in reply to a message, while the radio is awake anyway.
                if (lastHeartbeat.elapsedNow() >= pace.heartbeat / 2) {
                    lastHeartbeat = TimeSource.Monotonic.markNow()
                    own.requests.trySend(PlayGameRequest.getDefaultInstance())
                }
                response.answersList.forEach(own::settle)
                if (response.hasUpdate()) emit(response.update)
            }
        } finally {
            own.close()
        }
    }
}

private suspend fun GameServiceCoroutineStub.call(action: PlayGameRequest): Int = when (action.kindCase) {
    PlayGameRequest.KindCase.THROW_STICKS -> throwSticks(action.throwSticks).state
    PlayGameRequest.KindCase.MAKE_MOVE -> makeMove(action.makeMove).state
    PlayGameRequest.KindCase.RESIGN -> resign(action.resign).state
    PlayGameRequest.KindCase.OFFER_DRAW -> offerDraw(action.offerDraw).state
    PlayGameRequest.KindCase.ANSWER_DRAW -> answerDraw(action.answerDraw).state
    PlayGameRequest.KindCase.ABORT_GAME -> abortGame(action.abortGame).state
    else -> error("${action.kindCase} is no action of a player's")
}.version

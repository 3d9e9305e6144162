package meydan.client

import io.grpc.Channel
import io.grpc.StatusException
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
import kotlin.time.Duration.Companion.days
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeSource
import com.google.protobuf.Duration as ProtoDuration

/** For a proxy that waits for the end of the requests. It is well within a player's time to come back. */
private val LONGEST_WAIT_FOR_PLAY = 2.seconds

/** A game's stream and its player's actions: `PlayGame`, or `WatchGame` and calls where a proxy or server won't carry that. */
internal class GameStream(private val caller: Caller) {
    /** The server then notices a dead link as soon as this client does. */
    private val heartbeat = (caller.options.silence / 3).coerceIn(1.seconds, 1.days)

    @Volatile private var outbox: Outbox? = null

    fun open(channel: Channel, request: WatchGameRequest): Flow<WatchGameResponse> = flow {
        val games = GameServiceCoroutineStub(channel)
        val interval = heartbeat.toComponents { seconds, nanos -> ProtoDuration.newBuilder().setSeconds(seconds).setNanos(nanos) }
        val watch = request.copy { heartbeat = interval.build() }
        supervisorScope {
            val updates = play(games, watch).produceIn(this)
            val first =
                withTimeoutOrNull(minOf(LONGEST_WAIT_FOR_PLAY, caller.options.callTimeout / 2)) { updates.receiveCatching() }
            (first?.exceptionOrNull() as? StatusException)?.let { if (it.isFromService()) throw it }
            val update = first?.getOrNull()
            if (update == null) updates.cancel() else emit(update)
            emitAll(if (update == null) games.watchGame(watch) else updates.consumeAsFlow())
        }
    }

    /** Sends it on the stream if that is open, and otherwise as a call. Gives the game's version after it. */
    suspend fun act(build: (requestId: String) -> PlayGameRequest): Int {
        val requestId = UUID.randomUUID().toString()
        val request = build(requestId)
        // After a try that an open stream has failed or left waiting, the others are calls, which may reach another replica.
        var isByCalls = false
        return caller.call { channel ->
            val answering = outbox?.takeUnless { isByCalls }?.ask(requestId, request)
                ?: return@call GameServiceCoroutineStub(channel).call(request)
            isByCalls = true
            val answer = answering.await()
            isByCalls = answer != null
            if (answer == null) throw MeydanException.Unreachable("the stream closed before its answer")
            if (answer.hasFailure()) throw answer.failure.toMeydanException()
            answer.version
        }
    }

    private fun play(games: GameServiceCoroutineStub, watch: WatchGameRequest): Flow<WatchGameResponse> = flow {
        val own = Outbox()
        own.requests.trySend(playGameRequest { this.watch = watch })
        var lastHeartbeat = TimeSource.Monotonic.markNow()
        try {
            games.playGame(own.requests.consumeAsFlow()).collect { response ->
                outbox = own
                // It goes in reply to a message, while the radio is awake anyway.
                if (lastHeartbeat.elapsedNow() >= heartbeat / 2) {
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
    else -> error("${action.kindCase} is no action of a player's")
}.version

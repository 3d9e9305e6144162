package meydan.client

import io.grpc.Channel
import io.grpc.StatusException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.channels.Channel.Factory.UNLIMITED
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.consumeAsFlow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import meydan.v1.Answer
import meydan.v1.ErrorReason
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
import kotlinx.coroutines.channels.Channel as Queue

/** A game's stream, which also carries its player's actions for as long as it is a `PlayGame`. */
internal class Line(private val caller: Caller) {
    /** The server then notices a dead link as soon as this client does. */
    private val heartbeat = (caller.options.silence / 3).coerceIn(1.seconds, 1.days)

    @Volatile private var outbox: Outbox? = null

    /** Until the stream's first message. */
    @Volatile private var opening: Rpc? = null

    fun open(channel: Channel, request: WatchGameRequest): Flow<WatchGameResponse> = flow {
        val games = GameServiceCoroutineStub(channel)
        val interval = heartbeat.toComponents { seconds, nanos -> ProtoDuration.newBuilder().setSeconds(seconds).setNanos(nanos) }
        val watch = request.copy { heartbeat = interval.build() }
        if (!caller.fallback.isOn) {
            opening = Rpc.PLAY_GAME
            try {
                return@flow emitAll(play(games, watch))
            } catch (failure: StatusException) {
                val reason = failure.toMeydanException().refusal?.reason ?: ErrorReason.ERROR_REASON_UNSPECIFIED
                if (reason != ErrorReason.ERROR_REASON_UNSPECIFIED || opening == null) throw failure
                noteSilentFailure()
            }
        }
        opening = Rpc.WATCH_GAME
        games.watchGame(watch).collect { update ->
            opening = null
            emit(update)
        }
    }

    /** For a failure without a word from the service. */
    fun noteSilentFailure() {
        opening?.let(caller.fallback::noteFailure)
        opening = null
    }

    /** Sends it on the stream if that is open, and otherwise as a call. Gives the game's version after it. */
    suspend fun act(build: (requestId: String) -> PlayGameRequest): Int {
        val requestId = UUID.randomUUID().toString()
        val request = build(requestId)
        // After a try that a stream has left waiting, the others are calls.
        var isLeftWaiting = false
        return caller.call { channel ->
            val answering = outbox?.takeUnless { isLeftWaiting }?.send(requestId, request)
                ?: return@call GameServiceCoroutineStub(channel).call(request)
            isLeftWaiting = true
            val answer = answering.await()
            isLeftWaiting = false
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
                opening = null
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

/** What has been sent on one stream. */
private class Outbox {
    val requests = Queue<PlayGameRequest>(UNLIMITED)

    /** By request id. */
    private val waiting = HashMap<String, CompletableDeferred<Answer?>>()

    /** Null if the stream has closed. If it closes later, the answer is null. */
    @Synchronized
    fun send(requestId: String, request: PlayGameRequest): CompletableDeferred<Answer?>? {
        if (requests.trySend(request).isFailure) return null
        return CompletableDeferred<Answer?>().also { waiting[requestId] = it }
    }

    @Synchronized
    fun settle(answer: Answer) {
        waiting.remove(answer.requestId)?.complete(answer)
    }

    @Synchronized
    fun close() {
        requests.close()
        waiting.values.toList().forEach { it.complete(null) }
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

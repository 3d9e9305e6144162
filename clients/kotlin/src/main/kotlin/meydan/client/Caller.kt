package meydan.client

import io.grpc.Channel
import io.grpc.ClientInterceptors
import io.grpc.ManagedChannel
import io.grpc.Metadata
import io.grpc.Status
import io.grpc.StatusException
import io.grpc.stub.MetadataUtils
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.channels.ChannelResult
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.produceIn
import kotlinx.coroutines.flow.transformLatest
import kotlinx.coroutines.flow.update
import kotlinx.coroutines.launch
import kotlinx.coroutines.withTimeoutOrNull
import meydan.v1.ErrorReason
import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeMark
import kotlin.time.TimeSource

/** Only these refusals come after the service has looked for a repeat, and so rule out an earlier try. */
private val FINAL_CODES = setOf(Status.Code.FAILED_PRECONDITION, Status.Code.ABORTED)
private val AUTHORIZATION = Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)

/** A stream that fails sooner than this goes on with the same run of failures. */
private val STEADY_STREAM = 1.seconds

/** One stream's side of [Caller.stream]. Its functions are called one at a time. */
internal interface StreamReader<Message> {
    /** For how long a run of failures may last. */
    val patience: Duration get() = Duration.INFINITE

    /** What a game's clock cuts the silence and the first try at opening down to. */
    val quickLimit: Duration get() = Duration.INFINITE

    fun open(channel: Channel): Flow<Message>

    /** True once it has all that it wants. */
    suspend fun receive(message: Message, isFirst: Boolean): Boolean

    suspend fun lose(connection: Connection, error: MeydanException?) {}
}

/** Makes calls and keeps streams open, through whatever another try can mend. */
internal class Caller(dial: () -> ManagedChannel, val options: ClientOptions) {
    /** A change interrupts every stream. */
    private data class Life(val isAsleep: Boolean = false, val isClosed: Boolean = false, val wakings: Int = 0)

    private val channels = Channels(dial)
    private val tokens = options.token?.let { Tokens(it, options.callTimeout) }
    private val life = MutableStateFlow(Life())

    /**
     * [send] must make the very same request each time. Once maintenance has refused it, [isStillWanted] takes the place of
     * [patience], since the replicas may be stopped meanwhile.
     */
    suspend fun <Reply : Any> call(
        patience: Duration = options.patience,
        firstTry: Duration = Duration.INFINITE,
        isStillWanted: (() -> Boolean)? = null,
        send: suspend (Channel) -> Reply,
    ): Reply {
        var backoff = Backoff()
        var mayHaveHappened = false
        var patienceLeft = { patience }
        while (true) {
            val limit = backoff.limitOfTry(firstTry, options.callTimeout)
            try {
                return untilInterrupted { attempt { channel -> within(limit) { send(channel) } } }
            } catch (error: MeydanException) {
                mayHaveHappened = mayHaveHappened || error.leavesOutcomeUnknown() || error is MeydanException.Closed
                error.isOutcomeUnknown = mayHaveHappened && error.refusal?.code !in FINAL_CODES
                if (isStillWanted != null && error.isFor(ErrorReason.ERROR_REASON_MAINTENANCE)) {
                    // The pauses stay short, since the clock runs again as soon as it is over.
                    backoff = Backoff()
                    patienceLeft = { if (isStillWanted()) Duration.INFINITE else Duration.ZERO }
                }
                val pause = pauseAfter(error, backoff, patienceLeft()) ?: throw error
                withTimeoutOrNull(pause) { awaitInterruption(life.value) }
            }
        }
    }

    /** Opens the stream again whenever it ends, until the reader is done. */
    @OptIn(ExperimentalCoroutinesApi::class)
    suspend fun <Message : Any> stream(reader: StreamReader<Message>) {
        var wasAsleep = false
        life.transformLatest { (isAsleep, isClosed) ->
            if (isClosed) throw MeydanException.Closed()
            if (isAsleep != wasAsleep) reader.lose(if (isAsleep) Connection.ASLEEP else Connection.RECONNECTING, null)
            wasAsleep = isAsleep
            if (!isAsleep) emit(resume(reader))
        }.first()
    }

    fun sleep() {
        life.update { it.copy(isAsleep = true) }
        channels.retire()
    }

    fun wake() {
        channels.retire()
        life.update { it.copy(isAsleep = false, wakings = it.wakings + 1) }
    }

    fun close() {
        life.update { it.copy(isClosed = true) }
        channels.close()
    }

    private suspend fun <Message : Any> resume(reader: StreamReader<Message>) {
        var backoff = Backoff()
        while (true) {
            var steadyFrom: TimeMark? = null
            val limit = backoff.limitOfTry(reader.quickLimit, options.callTimeout)
            try {
                return attempt { read(reader, it, limit) { steadyFrom = TimeSource.Monotonic.markNow() + STEADY_STREAM } }
            } catch (error: MeydanException) {
                if (steadyFrom?.hasPassedNow() == true) backoff = Backoff()
                val pause = pauseAfter(error, backoff, reader.patience) ?: throw error
                reader.lose(Connection.RECONNECTING, error)
                delay(pause)
            }
        }
    }

    private suspend fun <Message : Any> read(
        reader: StreamReader<Message>,
        channel: Channel,
        first: Duration,
        onOpen: () -> Unit,
    ) = coroutineScope {
        val messages = reader.open(channel).produceIn(this)
        var isFirst = true
        do {
            val limit = if (isFirst) first else minOf(reader.quickLimit, options.silence)
            val message = within(limit) { messages.receiveCatching() }.orFail()
            if (isFirst) onOpen()
            val isDone = reader.receive(message, isFirst)
            isFirst = false
        } while (!isDone)
        messages.cancel()
    }

    /** A connection or a token that has failed is not used again. */
    private suspend fun <T> attempt(work: suspend (Channel) -> T): T {
        val token = tokens?.current()
        val headers = Metadata().apply { if (token != null) put(AUTHORIZATION, "Bearer $token") }
        val channel = channels.current()
        val error = try {
            return work(ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers)))
        } catch (failure: StatusException) {
            failure.toMeydanException()
        } catch (failure: MeydanException) {
            failure
        }
        if (error is MeydanException.Unreachable || error.isFor(ErrorReason.ERROR_REASON_SHUTTING_DOWN)) channels.retire(channel)
        if (token != null && error.refusal?.code == Status.Code.UNAUTHENTICATED) tokens.discard(token)
        throw error
    }

    /** Null if there is to be no other try. */
    private fun pauseAfter(error: MeydanException, backoff: Backoff, patience: Duration): Duration? {
        val isRefusedToken = tokens != null && error.refusal?.code == Status.Code.UNAUTHENTICATED
        val isRenewable = isRefusedToken && (error.isFor(ErrorReason.ERROR_REASON_TOKEN_EXPIRED) || !backoff.hasRenewed)
        if (isRefusedToken) backoff.hasRenewed = true
        if (!isRenewable && !error.mayPass()) return null
        return backoff.pauseAfter(error, patience)?.also { options.onRetry(error) }
    }

    private suspend fun <T> untilInterrupted(work: suspend () -> T): T = coroutineScope {
        val start = life.value
        val interruption = launch {
            val isClosed = awaitInterruption(start).isClosed
            throw if (isClosed) MeydanException.Closed() else MeydanException.Unreachable("the connection was replaced")
        }
        work().also { interruption.cancel() }
    }

    private suspend fun awaitInterruption(start: Life): Life = life.first { it.isClosed || it.wakings != start.wakings }
}

/** For a stream's next message. */
internal fun <Message : Any> ChannelResult<Message>.orFail(): Message =
    getOrNull() ?: throw exceptionOrNull() ?: MeydanException.Unreachable("the stream ended early")

private suspend fun <T : Any> within(limit: Duration, work: suspend () -> T): T =
    withTimeoutOrNull(limit) { work() } ?: throw MeydanException.Unreachable("no answer in $limit")

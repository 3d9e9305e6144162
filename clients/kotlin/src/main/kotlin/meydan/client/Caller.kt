package meydan.client

import io.grpc.Channel
import io.grpc.ClientInterceptors
import io.grpc.ManagedChannel
import io.grpc.Metadata
import io.grpc.Status
import io.grpc.StatusException
import io.grpc.stub.MetadataUtils
import kotlinx.coroutines.ExperimentalCoroutinesApi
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

/** Only these refusals come after the service has looked for a repeat, and so rule out an earlier try. */
private val FINAL_CODES = setOf(Status.Code.FAILED_PRECONDITION, Status.Code.ABORTED)
private val AUTHORIZATION = Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)

/** One stream's side of [Caller.stream]. Its functions are called one at a time. */
internal interface StreamReader<Message> {
    /** For how long a run of failures may last. */
    val patience: Duration get() = Duration.INFINITE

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

    /** [send] must make the very same request each time. */
    suspend fun <Reply : Any> call(patience: Duration = options.patience, send: suspend (Channel) -> Reply): Reply {
        val backoff = Backoff()
        var mayHaveHappened = false
        while (true) {
            try {
                return untilClosed { attempt { channel -> within(options.callTimeout) { send(channel) } } }
            } catch (error: MeydanException) {
                mayHaveHappened = mayHaveHappened || error.leavesOutcomeUnknown() || error is MeydanException.Closed
                error.isOutcomeUnknown = mayHaveHappened && error.refusal?.code !in FINAL_CODES
                delay(pauseAfter(error, backoff, patience) ?: throw error)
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
            try {
                return attempt { channel -> read(reader, channel, onMessage = { backoff = Backoff() }) }
            } catch (error: MeydanException) {
                val pause = pauseAfter(error, backoff, reader.patience) ?: throw error
                reader.lose(Connection.RECONNECTING, error)
                delay(pause)
            }
        }
    }

    private suspend fun <Message : Any> read(reader: StreamReader<Message>, channel: Channel, onMessage: () -> Unit): Unit =
        coroutineScope {
            val messages = reader.open(channel).produceIn(this)
            var isFirst = true
            do {
                val next = within(if (isFirst) options.callTimeout else options.silence) { messages.receiveCatching() }
                val message = next.getOrNull()
                    ?: throw next.exceptionOrNull() ?: MeydanException.Unreachable("the stream ended early")
                onMessage()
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
        if (!error.mayPass() && !error.isFor(ErrorReason.ERROR_REASON_TOKEN_EXPIRED)) return null
        return backoff.pauseAfter(error, patience)?.also { options.onRetry(error) }
    }

    private suspend fun <T> untilClosed(work: suspend () -> T): T = coroutineScope {
        val closing = launch {
            life.first { it.isClosed }
            throw MeydanException.Closed()
        }
        work().also { closing.cancel() }
    }
}

private suspend fun <T : Any> within(limit: Duration, work: suspend () -> T): T =
    withTimeoutOrNull(limit) { work() } ?: throw MeydanException.Unreachable("no answer in $limit")

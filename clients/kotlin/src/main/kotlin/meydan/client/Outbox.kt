package meydan.client

import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.channels.Channel
import meydan.v1.Answer
import meydan.v1.PlayGameRequest

/** The requests of one `PlayGame` stream. */
internal class Outbox {
    val requests = Channel<PlayGameRequest>(Channel.UNLIMITED)

    /** By request id. */
    private val waiting = HashMap<String, CompletableDeferred<Answer?>>()

    /** Null if the stream has closed. If it closes later, the answer is null. */
    @Synchronized
    fun ask(requestId: String, request: PlayGameRequest): CompletableDeferred<Answer?>? {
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

package meydan.client

import io.grpc.Status
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock
import kotlinx.coroutines.withTimeoutOrNull
import meydan.v1.ErrorReason
import java.util.concurrent.atomic.AtomicReference
import kotlin.time.Duration

/** Calls that need a token at the same time share one fetch. */
internal class Tokens(private val callback: suspend () -> String, private val limit: Duration) {
    private val fetching = Mutex()
    private val current = AtomicReference<String?>()

    suspend fun current(): String = withTimeoutOrNull(limit) {
        fetching.withLock { current.get() ?: fetch().also(current::set) }
    } ?: throw MeydanException.NoToken(null)

    fun discard(used: String) {
        current.compareAndSet(used, null)
    }

    private suspend fun fetch(): String {
        val token = try {
            callback().trim()
        } catch (failure: Exception) {
            currentCoroutineContext().ensureActive()
            throw MeydanException.NoToken(failure)
        }
        if (token.isEmpty() || token.any { it !in '!'..'~' }) {
            throw MeydanException.Refused(ErrorReason.ERROR_REASON_BAD_TOKEN, Status.Code.UNAUTHENTICATED, "the token is no JWT")
        }
        return token
    }
}

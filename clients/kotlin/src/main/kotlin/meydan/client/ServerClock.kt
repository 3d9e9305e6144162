package meydan.client

import com.google.protobuf.Timestamp
import kotlin.time.Duration
import kotlin.time.Duration.Companion.nanoseconds
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeSource

/** The server's time, carried forward on this device's monotonic clock. */
internal class ServerClock {
    private val start = TimeSource.Monotonic.markNow()

    @Volatile private var offset = Duration.ZERO

    /** A message can be late but never early, so within one stream the time that is furthest on is the truest. */
    fun hear(serverTime: Timestamp, isNewStream: Boolean) {
        val heard = serverTime.sinceEpoch() - start.elapsedNow()
        offset = if (isNewStream) heard else maxOf(heard, offset)
    }

    fun until(time: Timestamp): Duration = (time.sinceEpoch() - offset - start.elapsedNow()).coerceAtLeast(Duration.ZERO)
}

private fun Timestamp.sinceEpoch(): Duration = seconds.seconds + nanos.nanoseconds

internal fun com.google.protobuf.Duration.toDuration(): Duration = seconds.seconds + nanos.nanoseconds

internal fun Duration.toProto(): com.google.protobuf.Duration =
    toComponents { seconds, nanos -> com.google.protobuf.Duration.newBuilder().setSeconds(seconds).setNanos(nanos).build() }

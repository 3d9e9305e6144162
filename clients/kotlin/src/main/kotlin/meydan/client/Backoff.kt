package meydan.client

import kotlin.math.pow
import kotlin.random.Random
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeSource

private val FIRST_PAUSE = 100.milliseconds
private val LONGEST_PAUSE = 3.seconds

/** The pauses in one run of failures. They have jitter, so that what failed together does not retry together. */
internal class Backoff {
    /** A token that is refused though it has not expired is renewed once in a run. */
    var hasRenewed = false
    private var failures = 0
    private val firstFailure by lazy { TimeSource.Monotonic.markNow() }

    /** A game's clock may cut the first try short. That doubles with each failure, for a link that is only slow. */
    fun limitOfTry(first: Duration, longest: Duration): Duration = minOf(first * 2.0.pow(failures), longest)

    /** Null once the next try would come after [patience]. */
    fun pauseAfter(error: MeydanException, patience: Duration): Duration? {
        val longest = minOf(FIRST_PAUSE * 2.0.pow(failures++), LONGEST_PAUSE)
        val jittered = longest * Random.nextDouble(0.5, 1.0)
        val pause = (error.refusal?.retryAfter ?: Duration.ZERO) + jittered
        return pause.takeIf { firstFailure.elapsedNow() + it <= patience }
    }
}

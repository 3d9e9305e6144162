package meydan.client

import kotlin.time.Duration.Companion.minutes
import kotlin.time.TimeMark
import kotlin.time.TimeSource

/** So that a proxy which keeps `PlayGame` waiting does not delay every game's opening. */
private val TIME_BY_CALLS = 5.minutes

/** The two ways to open a game's stream. */
internal enum class Rpc { PLAY_GAME, WATCH_GAME }

/** Whether a client's games go by `WatchGame` and calls, as behind a proxy that won't carry `PlayGame`. */
internal class Fallback {
    @Volatile private var until: TimeMark? = null

    val isOn: Boolean get() = until?.hasNotPassedNow() == true

    /** For an opening that got no word from the service. If `WatchGame` gets none either, the network is at fault. */
    fun noteFailure(of: Rpc) {
        until = if (of == Rpc.PLAY_GAME) TimeSource.Monotonic.markNow() + TIME_BY_CALLS else null
    }
}

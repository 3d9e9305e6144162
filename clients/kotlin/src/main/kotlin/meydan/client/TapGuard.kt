package meydan.client

import meydan.v1.GameState
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.TimeSource

/** Nobody chooses a move this soon after seeing the last one. */
private val DOUBLE_TAP = 300.milliseconds

/** Lets one throw or move be made from each position, and no tap just after it shows. */
internal class TapGuard {
    private var playedFrom: GameState? = null
    private var nextTapFrom = TimeSource.Monotonic.markNow()
    private var nextPremoveFrom = nextTapFrom

    @Synchronized
    fun begin(from: GameState, isTap: Boolean) {
        val isTooSoon = isTap && nextTapFrom.hasNotPassedNow()
        if (isPlayingFrom(from) || isTooSoon) throw MeydanException.DoubleTap()
        playedFrom = from
        nextPremoveFrom = TimeSource.Monotonic.markNow() + if (isTap) DOUBLE_TAP else Duration.ZERO
    }

    @Synchronized
    fun checkPremove() {
        if (nextPremoveFrom.hasNotPassedNow()) throw MeydanException.DoubleTap()
    }

    /** The stream can show a move long before its reply comes. */
    @Synchronized
    fun see(state: GameState) {
        if (!isPlayingFrom(state)) playedFrom?.let { end(it, mayHaveMoved = true) }
    }

    @Synchronized
    fun end(from: GameState, mayHaveMoved: Boolean) {
        if (!isPlayingFrom(from)) return
        playedFrom = null
        if (mayHaveMoved) nextTapFrom = TimeSource.Monotonic.markNow() + DOUBLE_TAP
    }

    @Synchronized
    fun isPlayingFrom(state: GameState): Boolean = playedFrom?.version == state.version && playedFrom?.tag == state.tag
}

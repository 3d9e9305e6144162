// Keeps the network off a player's clock.

package meydan.client

import meydan.v1.GameEvent
import meydan.v1.GameEvent.KindCase
import meydan.v1.GameState
import kotlin.time.Duration

/** Whether thinking counts from this event. [state] is the one that its message leads to. */
internal fun GameEvent.restartsThinking(state: GameState): Boolean = when (kindCase) {
    KindCase.DRAW_OFFERED, KindCase.DRAW_DECLINED, KindCase.CLOCK_ADJUSTED, KindCase.KIND_NOT_SET -> false
    KindCase.SEAT_CHANGED -> seat == state.turn.seat
    else -> true
}

/** How much of a round trip the next move is not sure to be given back. */
internal fun GameView.uncovered(roundTrip: Duration): Duration {
    // A timeout waits for a move only once its seat has sent a think time.
    val hasSent = events.any { it.seat == state.turn.seat && it.hasLag() }
    val allowance = if (hasSent) game.clock.lagAllowance.toDuration() else Duration.ZERO
    return (roundTrip - allowance).coerceAtLeast(Duration.ZERO)
}

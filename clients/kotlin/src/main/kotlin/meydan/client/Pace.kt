package meydan.client

import meydan.v1.Game
import kotlin.time.Duration
import kotlin.time.Duration.Companion.days
import kotlin.time.Duration.Companion.seconds

private val SHORTEST_HEARTBEAT = 1.seconds
private const val HEARTBEATS_MISSED = 3

/** Less than that, to leave time for connecting again. */
private const val HEARTBEATS_MISSED_ON_A_CLOCK = 2.5

/** So a dead link goes unnoticed for under a hundredth of a player's time, or three seconds. */
private const val HEARTBEATS_A_CLOCK = 300

/** How soon a game's stream notices a dead link. */
internal class Pace private constructor(
    /** Both ways, so that the server notices a dead link as soon as this client does. */
    val heartbeat: Duration,
    /** What the game's clock cuts the silence and a first try down to. */
    val limit: Duration,
) {
    constructor(silence: Duration) : this((silence / HEARTBEATS_MISSED).coerceIn(SHORTEST_HEARTBEAT, 1.days), Duration.INFINITE)

    /** For a player of that game. It is never slower than this one. */
    fun inGame(game: Game): Pace {
        // A server that shows no allowance is too old to take a request for heartbeats.
        if (!game.clock.hasLagAllowance()) return this
        val time = game.clock.turnTime.seconds + game.clock.bank.seconds
        val quick = (time / HEARTBEATS_A_CLOCK).seconds.coerceAtLeast(SHORTEST_HEARTBEAT)
        return if (quick < heartbeat) Pace(quick, quick * HEARTBEATS_MISSED_ON_A_CLOCK) else this
    }
}

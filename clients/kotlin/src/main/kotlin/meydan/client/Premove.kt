package meydan.client

import meydan.v1.Actor
import meydan.v1.GameEvent

/**
 * Tells when the turn has come for a move that was chosen before it.
 *
 * @param wasPlaying a throw or move was on its way, so the premove is for a later position.
 */
internal class Premove(private val chosenIn: GameView, playerId: String, private val wasPlaying: Boolean) {
    private val seat = chosenIn.state.seatsList.indexOfFirst { it.occupant.playerId == playerId } + 1

    /** Whether the turn that it was meant for will never come. */
    fun isOutdated(view: GameView): Boolean =
        view.connection == Connection.CLOSED || view.restarts != chosenIn.restarts || later(view).any(::overtakes)

    fun isDue(view: GameView): Boolean {
        val hasThrown = later(view).any { it.hasSticksThrown() && it.seat == seat }
        val hasMovedOn = later(view).any { it.restartsThinking(view.state) }
        return hasThrown || (view.myTurn?.mustThrow == false && (hasMovedOn || !wasPlaying))
    }

    private fun overtakes(event: GameEvent): Boolean =
        event.hasSetEnded() || (event.seat == seat && event.actor in setOf(Actor.ACTOR_CLOCK, Actor.ACTOR_BOT))

    private fun later(view: GameView): List<GameEvent> = view.events.drop(chosenIn.events.size)
}

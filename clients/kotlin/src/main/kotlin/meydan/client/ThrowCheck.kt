package meydan.client

import com.google.protobuf.ByteString
import meydan.v1.Actor
import meydan.v1.Game
import meydan.v1.GameEvent
import meydan.v1.GameState
import meydan.v1.SticksThrown
import meydan.v1.Throw
import java.nio.ByteBuffer
import java.security.MessageDigest
import java.security.SecureRandom
import javax.crypto.Mac
import javax.crypto.spec.SecretKeySpec

/** This device's share in a game's throws, and the check of them. */
internal class ThrowCheck {
    val entropy: ByteString = ByteString.copyFrom(ByteArray(16).also(SecureRandom()::nextBytes))

    /** The version from which this device first threw. */
    @Volatile var firstThrownAfter: Int? = null

    fun judge(game: Game, state: GameState, events: List<GameEvent>): Fairness {
        if (game.seedHash.isEmpty) return Fairness.NONE
        if (!state.hasOutcome()) return Fairness.PENDING
        val seed = state.outcome.seed.toByteArray()
        val isCommitted = MessageDigest.getInstance("SHA-256").digest(seed).contentEquals(game.seedHash.toByteArray())
        val holds = seed.isNotEmpty() && isCommitted && allHold(seed, events.filter { it.hasSticksThrown() })
        return if (holds) Fairness.VERIFIED else Fairness.FAILED
    }

    private fun allHold(seed: ByteArray, throws: List<GameEvent>): Boolean {
        val mac = Mac.getInstance("HmacSHA256").apply { init(SecretKeySpec(seed, algorithm)) }
        val ownStart = firstThrownAfter ?: Int.MAX_VALUE
        val firstOwn = throws.find { it.version > ownStart }?.takeIf { it.actor == Actor.ACTOR_PLAYER }
        val entropyOfSeat = HashMap<Int, ByteString>()
        return throws.withIndex().all { (index, event) ->
            // A seat keeps the first entropy that it sent, from whichever device.
            val used = entropyOfSeat[event.seat] ?: if (event === firstOwn) entropy else event.sticksThrown.entropy
            if (!used.isEmpty) entropyOfSeat[event.seat] = used
            val counter = ByteBuffer.allocate(Long.SIZE_BYTES).putLong(index.toLong()).array()
            val bits = mac.doFinal(counter + used.toByteArray()).first().toInt()
            event.sticksThrown.entropy == used && event.sticksThrown.shows(bits)
        }
    }
}

private fun SticksThrown.shows(bits: Int): Boolean {
    val open = List(4) { stick -> (bits shr stick) and 1 == 1 }
    val count = open.count { it }
    return openList == open && resultValue == if (count == 0) Throw.THROW_ALTI_VALUE else count
}

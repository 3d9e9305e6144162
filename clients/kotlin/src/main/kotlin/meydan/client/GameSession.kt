package meydan.client

import com.google.protobuf.Timestamp
import kotlinx.coroutines.Job
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.asStateFlow
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.withTimeoutOrNull
import meydan.v1.GameState
import meydan.v1.Move
import meydan.v1.PlayGameRequestKt
import meydan.v1.answerDrawRequest
import meydan.v1.bankOrNull
import meydan.v1.deadlineOrNull
import meydan.v1.makeMoveRequest
import meydan.v1.offerDrawRequest
import meydan.v1.playGameRequest
import meydan.v1.resignRequest
import meydan.v1.throwSticksRequest
import java.io.Closeable
import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds

/** A stream that is this far behind an action's reply is opened again. */
private val LONGEST_LAG = 2.seconds

/** One game, for a player or a spectator. An action returns once [view] shows it, or throws a [MeydanException]. */
public class GameSession internal constructor(
    private val watcher: Watcher,
    private val watching: Job,
    current: MutableStateFlow<GameView>,
) : Closeable {
    @Volatile private var isClosed = false

    public val view: StateFlow<GameView> = current.asStateFlow()

    /**
     * Every event once and in order, and each change of the view. A slow collector gets more in one update.
     * It ends with the game or the session, and throws a failure that trying again cannot mend.
     */
    public val updates: Flow<GameUpdate> = flow {
        var last: GameView? = null
        view.first { next ->
            val restarted = last != null && last?.restarts != next.restarts
            val known = if (restarted) 0 else last?.events?.size ?: 0
            last = next
            emit(GameUpdate(next, next.events.drop(known), restarted))
            next.connection == Connection.CLOSED
        }.error?.let { throw it }
    }

    /**
     * Makes one of the turn's legal moves. While the last throw or move is on its way, and for 300 ms after it, this
     * throws [MeydanException.DoubleTap]. A program passes the state that it chose from, and is spared those 300 ms.
     * A screen must not.
     */
    public suspend fun move(move: Move, chosenFrom: GameState? = null): Unit = play(chosenFrom) { seen ->
        send { id ->
            makeMove = makeMoveRequest {
                gameId = watcher.gameId
                playerId = watcher.playerId
                requestId = id
                expectedVersion = seen.version
                expectedTag = seen.tag
                this.move = move
            }
        }
    }

    /** Throws with this session's entropy, and is guarded as [move] is. */
    public suspend fun throwSticks(chosenFrom: GameState? = null): Unit = play(chosenFrom) { seen ->
        val check = watcher.throwCheck
        val reached = send { id ->
            throwSticks = throwSticksRequest {
                gameId = watcher.gameId
                playerId = watcher.playerId
                requestId = id
                expectedVersion = seen.version
                expectedTag = seen.tag
                entropy = check.entropy
            }
        }
        check.firstThrownAfter = check.firstThrownAfter ?: seen.version
        reached
    }

    public suspend fun resign(): Unit = act { id ->
        resign = resignRequest {
            gameId = watcher.gameId
            playerId = watcher.playerId
            requestId = id
        }
    }

    public suspend fun offerDraw(): Unit = act { id ->
        offerDraw = offerDrawRequest {
            gameId = watcher.gameId
            playerId = watcher.playerId
            requestId = id
        }
    }

    public suspend fun answerDraw(accept: Boolean): Unit = act { id ->
        answerDraw = answerDrawRequest {
            gameId = watcher.gameId
            playerId = watcher.playerId
            requestId = id
            this.accept = accept
        }
    }

    /** For the current turn, its bank included. Null while no clock runs. */
    public fun timeLeft(): Duration? = timeLeftIn(view.value.state)

    /** For a seat, from 1. Null without a bank. */
    public fun bank(seat: Int): Duration? {
        val state = view.value.state
        val bank = state.seatsList.getOrNull(seat - 1)?.bankOrNull?.toDuration() ?: return null
        return if (state.turn.seat == seat) minOf(bank, timeLeftIn(state) ?: bank) else bank
    }

    /** By the server's clock, as for an absence's deadline or the end of a pause. Zero once it has passed. */
    public fun timeUntil(time: Timestamp): Duration = watcher.clock.until(time)

    /** Leaves the game's stream. An action that is on its way goes on. */
    override fun close() {
        isClosed = true
        watching.cancel()
        watcher.showClosed(null)
    }

    private fun timeLeftIn(state: GameState): Duration? = state.turn.deadlineOrNull?.let(::timeUntil)

    private suspend fun play(chosenFrom: GameState?, send: suspend (GameState) -> Int) {
        val from = chosenFrom ?: view.value.state
        var mayHaveMoved = true
        watcher.taps.begin(from, isTap = chosenFrom == null)
        try {
            val reached = send(from)
            watcher.spendTurn(from.version)
            catchUp(reached)
        } catch (error: MeydanException) {
            mayHaveMoved = error.isOutcomeUnknown
            throw error
        } finally {
            watcher.taps.end(from, mayHaveMoved)
        }
    }

    private suspend fun act(fill: PlayGameRequestKt.Dsl.(requestId: String) -> Unit): Unit = catchUp(send(fill))

    /** Gives the game's version after the action. */
    private suspend fun send(fill: PlayGameRequestKt.Dsl.(requestId: String) -> Unit): Int {
        if (isClosed) throw MeydanException.Closed()
        return watcher.gameStream.act { requestId -> playGameRequest { fill(requestId) } }
    }

    private suspend fun catchUp(version: Int) {
        if (catchesUpWith(version)) return
        watcher.reopen()
        catchesUpWith(version)
    }

    private suspend fun catchesUpWith(version: Int): Boolean = withTimeoutOrNull(LONGEST_LAG) {
        view.first { it.state.version >= version || it.connection == Connection.ASLEEP || it.connection == Connection.CLOSED }
    } != null
}

package meydan.client

import com.google.protobuf.Timestamp
import kotlinx.coroutines.Job
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.SharedFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.asSharedFlow
import kotlinx.coroutines.flow.asStateFlow
import kotlinx.coroutines.flow.combine
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.withTimeoutOrNull
import meydan.v1.GameServiceGrpcKt.GameServiceCoroutineStub
import meydan.v1.GameState
import meydan.v1.Move
import meydan.v1.PlayGameRequestKt
import meydan.v1.Signal
import meydan.v1.abortGameRequest
import meydan.v1.answerDrawRequest
import meydan.v1.bankOrNull
import meydan.v1.deadlineOrNull
import meydan.v1.firstMoveLimitOrNull
import meydan.v1.makeMoveRequest
import meydan.v1.offerDrawRequest
import meydan.v1.playGameRequest
import meydan.v1.resignRequest
import meydan.v1.sendSignalRequest
import meydan.v1.throwSticksRequest
import java.io.Closeable
import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeSource

/** A stream that is this far behind an action's reply is opened again. */
private val LONGEST_CATCH_UP = 2.seconds

/** One game, for a player or a spectator. An action returns once [view] shows it, or throws a [MeydanException]. */
public class GameSession internal constructor(
    private val watcher: Watcher,
    private val watching: Job,
    current: MutableStateFlow<GameView>,
) : Closeable {
    @Volatile private var isClosed = false

    /** A premove waits for as long as this is its own. */
    private val premoveTicket = MutableStateFlow<Any?>(null)

    public val view: StateFlow<GameView> = current.asStateFlow()

    /** The signals that come while it is collected, the player's own among them. */
    public val signals: SharedFlow<Signal> = watcher.signals.asSharedFlow()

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
    public suspend fun move(move: Move, chosenFrom: GameState? = null): Unit = play(chosenFrom) { seen, thought ->
        send { id ->
            makeMove = makeMoveRequest {
                gameId = watcher.gameId
                playerId = watcher.playerId
                requestId = id
                expectedVersion = seen.version
                expectedTag = seen.tag
                thinkTime = thought.toProto()
                this.move = move
            }
        }
    }

    /** Throws with this session's entropy, and is guarded as [move] is. */
    public suspend fun throwSticks(chosenFrom: GameState? = null): Unit = play(chosenFrom) { seen, thought ->
        val check = watcher.throwCheck
        val reached = send { id ->
            throwSticks = throwSticksRequest {
                gameId = watcher.gameId
                playerId = watcher.playerId
                requestId = id
                expectedVersion = seen.version
                expectedTag = seen.tag
                thinkTime = thought.toProto()
                entropy = check.entropy
            }
        }
        check.firstThrownAfter = check.firstThrownAfter ?: seen.version
        reached
    }

    /**
     * Makes that move as soon as the player has moves to choose from, which in Kös is after their throw. False if it
     * was dropped: it was not among them, the game went on without the player, or it was cancelled or replaced.
     * Within 300 ms of a tap, this throws [MeydanException.DoubleTap].
     */
    public suspend fun premove(move: Move): Boolean {
        watcher.taps.checkPremove()
        val ticket = Any().also { premoveTicket.value = it }
        val premove = view.value.let { Premove(it, watcher.playerId, watcher.taps.isPlayingFrom(it.state)) }
        val whileWanted = view.combine(premoveTicket) { shown, waiting ->
            shown.takeIf { waiting === ticket && !premove.isOutdated(shown) }
        }
        val decided = whileWanted.first { it == null || premove.isDue(it) }
        if (decided?.myTurn?.legalMovesList?.any { it.move == move } != true) return false
        move(move, decided.state)
        return true
    }

    /** Drops a premove that has not been sent. So does a throw or move that fails. */
    public fun cancelPremove() {
        premoveTicket.value = null
    }

    /**
     * Says that the position is only now before the player, as when its animation has ended. Their thinking otherwise
     * counts from when [view] showed it.
     */
    public fun startThinking() {
        watcher.thinkingSince = TimeSource.Monotonic.markNow()
    }

    /** Voids a game that has `allowAbort`, before the player's side has moved. */
    public suspend fun abort(): Unit = act { id ->
        abortGame = abortGameRequest {
            gameId = watcher.gameId
            playerId = watcher.playerId
            requestId = id
        }
    }

    /** Passes a number from 1 to 65535, such as an emote's, to the game's open streams. It is tried only once. */
    public suspend fun sendSignal(code: Int) {
        if (isClosed) throw MeydanException.Closed()
        val request = sendSignalRequest {
            gameId = watcher.gameId
            playerId = watcher.playerId
            this.code = code
        }
        watcher.caller.call(patience = Duration.ZERO) { GameServiceCoroutineStub(it).sendSignal(request) }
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

    /**
     * For the current turn, its bank included. On the player's own, it is the time in which a move can still be made
     * over this link. Null while no clock runs.
     */
    public fun timeLeft(): Duration? = timeLeftIn(view.value)

    /** For a seat, from 1. Null without a bank. */
    public fun bank(seat: Int): Duration? {
        val shown = view.value
        val held = shown.state.seatsList.getOrNull(seat - 1)
        val bank = held?.bankOrNull?.toDuration() ?: return null
        // The deadline is then the limit's, and says nothing of the bank.
        val isLimited = held.ownTurns == 0 && (shown.game.clock.firstMoveLimitOrNull?.toDuration() ?: bank) < bank
        return if (shown.state.turn.seat == seat && !isLimited) minOf(bank, timeLeftIn(shown) ?: bank) else bank
    }

    /** By the server's clock, as for an absence's deadline or the end of a pause. Zero once it has passed. */
    public fun timeUntil(time: Timestamp): Duration = watcher.clock.until(time)

    /** Leaves the game's stream. An action that is on its way goes on, but no longer waits for maintenance to end. */
    override fun close() {
        isClosed = true
        watching.cancel()
        watcher.showClosed(null)
    }

    private fun timeLeftIn(shown: GameView): Duration? {
        if (shown.maintenance != null) return null
        val left = timeUntil(shown.state.turn.deadlineOrNull ?: return null)
        if (shown.state.turn.playerId != watcher.playerId) return left
        return (left - shown.uncovered(watcher.gameStream.roundTrip)).coerceAtLeast(Duration.ZERO)
    }

    private suspend fun play(chosenFrom: GameState?, send: suspend (GameState, thought: Duration) -> Int) {
        val from = chosenFrom ?: view.value.state
        var mayHaveMoved = true
        watcher.taps.begin(from, isTap = chosenFrom == null)
        try {
            val reached = send(from, watcher.thinkingSince.elapsedNow())
            watcher.spendTurn(from.version)
            catchUp(reached)
        } catch (error: MeydanException) {
            mayHaveMoved = error.isOutcomeUnknown
            cancelPremove()
            throw error
        } finally {
            watcher.taps.end(from, mayHaveMoved)
        }
    }

    private suspend fun act(fill: PlayGameRequestKt.Dsl.(requestId: String) -> Unit): Unit = catchUp(send(fill))

    /** Gives the game's version after the action. */
    private suspend fun send(fill: PlayGameRequestKt.Dsl.(requestId: String) -> Unit): Int {
        if (isClosed) throw MeydanException.Closed()
        return watcher.gameStream.act({ !isClosed }) { requestId -> playGameRequest { fill(requestId) } }
    }

    private suspend fun catchUp(version: Int) {
        if (catchesUpWith(version)) return
        watcher.reopen()
        catchesUpWith(version)
    }

    private suspend fun catchesUpWith(version: Int): Boolean = withTimeoutOrNull(LONGEST_CATCH_UP) {
        view.first { it.state.version >= version || it.connection == Connection.ASLEEP || it.connection == Connection.CLOSED }
    } != null
}

package meydan.client

import io.grpc.Channel
import io.grpc.Status
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.channels.BufferOverflow
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableSharedFlow
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.mapLatest
import kotlinx.coroutines.flow.update
import meydan.v1.Absence
import meydan.v1.ErrorReason
import meydan.v1.Game
import meydan.v1.GameEvent
import meydan.v1.GameState
import meydan.v1.Maintenance
import meydan.v1.Signal
import meydan.v1.WatchGameResponse
import meydan.v1.maintenanceOrNull
import meydan.v1.turnOrNull
import meydan.v1.watchGameRequest
import kotlin.time.Duration
import kotlin.time.TimeMark
import kotlin.time.TimeSource

/** A collector that is further behind misses the oldest. */
private const val SIGNALS_KEPT = 16

/** Keeps one game's view up to date from its stream, which is the only source of it. */
internal class Watcher(val caller: Caller, val gameId: String, val playerId: String) : StreamReader<WatchGameResponse> {
    /** Completed when the game's state first comes. */
    val joined = CompletableDeferred<MutableStateFlow<GameView>>()
    val gameStream = GameStream(caller)
    val clock = ServerClock()
    val throwCheck = ThrowCheck()
    val taps = TapGuard()
    val signals = MutableSharedFlow<Signal>(extraBufferCapacity = SIGNALS_KEPT, onBufferOverflow = BufferOverflow.DROP_OLDEST)
    private val reopenings = MutableStateFlow(0)

    @Volatile var thinkingSince: TimeMark = TimeSource.Monotonic.markNow()

    @Volatile private var view: MutableStateFlow<GameView>? = null
    private var game: Game? = null
    private val log = ArrayList<GameEvent>()
    private var absent: List<Absence> = emptyList()
    private var restarts = 0

    override val patience: Duration get() = if (view == null) caller.options.patience else Duration.INFINITE

    override val quickLimit: Duration get() = gameStream.pace.limit

    /** Returns at the game's end, or after a failure that trying again cannot mend. */
    @OptIn(ExperimentalCoroutinesApi::class)
    suspend fun run() {
        try {
            reopenings.mapLatest { readToEnd() }.first()
        } catch (error: MeydanException) {
            joined.completeExceptionally(error)
            showClosed(error.takeUnless { it is MeydanException.Closed })
        }
    }

    fun reopen(): Unit = reopenings.update { it + 1 }

    fun showClosed(error: MeydanException?): Unit = change {
        it.copy(connection = Connection.CLOSED, error = error, myTurn = null)
    }

    /** The service has taken a throw or move that the stream may not have shown yet. */
    fun spendTurn(version: Int): Unit = change { if (it.state.version == version) it.copy(myTurn = null) else it }

    private suspend fun readToEnd() {
        while (true) {
            try {
                return caller.stream(this)
            } catch (error: MeydanException) {
                if (!error.isFor(ErrorReason.ERROR_REASON_HISTORY_CHANGED) || log.isEmpty()) throw error
                log.clear()
                throwCheck.firstThrownAfter = null
                if (view != null) restarts += 1
                lose(Connection.RECONNECTING, error)
            }
        }
    }

    override fun open(channel: Channel): Flow<WatchGameResponse> {
        val request = watchGameRequest {
            gameId = this@Watcher.gameId
            playerId = this@Watcher.playerId
            afterVersion = log.lastOrNull()?.version ?: 0
            afterTag = log.lastOrNull()?.tag ?: 0
        }
        return gameStream.open(channel, request)
    }

    override suspend fun receive(message: WatchGameResponse, isFirst: Boolean): Boolean {
        if (message.hasServerTime()) clock.hear(message.serverTime, isFirst)
        // The seed's hash binds the service only as it was first seen.
        val game = game ?: message.game.also { game = it }
        if (message.hasGame() && message.game.uid != game.uid) {
            val why = "the game is gone, and its id now names another"
            throw MeydanException.Refused(ErrorReason.ERROR_REASON_GAME_NOT_FOUND, Status.Code.NOT_FOUND, why)
        }
        log += message.eventsList
        if (message.eventsList.any { it.restartsThinking(message.state) }) thinkingSince = TimeSource.Monotonic.markNow()
        message.signalsList.forEach(signals::tryEmit)
        if (isFirst || message.hasPresence()) absent = message.presence.absentList
        if (message.hasState()) {
            taps.see(message.state)
            show(viewOf(game, message.state, message.maintenanceOrNull))
        } else if (message.hasPresence() || message.maintenanceOrNull != view?.value?.maintenance) {
            change { it.copy(absent = absent, maintenance = message.maintenanceOrNull) }
        }
        return message.state.hasOutcome()
    }

    override suspend fun lose(connection: Connection, error: MeydanException?): Unit =
        change { it.copy(connection = connection, error = error) }

    private fun viewOf(game: Game, state: GameState, maintenance: Maintenance?): GameView {
        val events = log.filter { it.kindCase != GameEvent.KindCase.KIND_NOT_SET }
        val canPlay = playerId.isNotEmpty() && !state.hasPausedUntil()
        return GameView(
            game = game,
            state = state,
            events = events,
            myTurn = state.turnOrNull?.takeIf { canPlay && it.playerId == playerId },
            absent = if (state.hasOutcome()) emptyList() else absent,
            maintenance = maintenance.takeUnless { state.hasOutcome() },
            throws = throwCheck.judge(game, state, events),
            connection = if (state.hasOutcome()) Connection.CLOSED else Connection.LIVE,
            error = null,
            restarts = restarts,
        )
    }

    private fun show(next: GameView) {
        if (view == null) view = MutableStateFlow(next).also(joined::complete) else change { next }
    }

    private fun change(next: (GameView) -> GameView) {
        view?.update { if (it.connection == Connection.CLOSED) it else next(it) }
    }
}

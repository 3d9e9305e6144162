package meydan.client

import meydan.v1.Absence
import meydan.v1.Game
import meydan.v1.GameEvent
import meydan.v1.GameState
import meydan.v1.Maintenance
import meydan.v1.Outcome
import meydan.v1.Turn
import meydan.v1.outcomeOrNull

/** How a stream stands. A game's is [CLOSED] once it has ended. */
public enum class Connection { LIVE, RECONNECTING, ASLEEP, CLOSED }

/** [NONE] in a game without throws, and [PENDING] until its end reveals the seed. */
public enum class Fairness { NONE, PENDING, VERIFIED, FAILED }

/** A game as it stands. */
public class GameView internal constructor(
    public val game: Game,
    public val state: GameState,
    /** The whole log that leads to [state], less any kinds that a newer server has added. */
    public val events: List<GameEvent>,
    /** Set while the session's player can throw or move. */
    public val myTurn: Turn?,
    /** The players who are away, in a game that tracks presence. */
    public val absent: List<Absence>,
    /** Set while the service is in maintenance. No clock runs, and an action waits until it is over. */
    public val maintenance: Maintenance?,
    public val throws: Fairness,
    public val connection: Connection,
    /** Why it is reconnecting, or was closed before the end. */
    public val error: MeydanException?,
    /** How many times the service has lost moves, so that the log had to be read again. */
    public val restarts: Int,
) {
    public val outcome: Outcome? get() = state.outcomeOrNull

    // Not a data class, whose components could then never change.
    internal fun copy(
        myTurn: Turn? = this.myTurn,
        absent: List<Absence> = this.absent,
        maintenance: Maintenance? = this.maintenance,
        connection: Connection = this.connection,
        error: MeydanException? = this.error,
    ): GameView = GameView(game, state, events, myTurn, absent, maintenance, throws, connection, error, restarts)
}

public class GameUpdate internal constructor(
    public val view: GameView,
    /** Those since the last update. In the first one, and after a restart, the whole log. */
    public val events: List<GameEvent>,
    /** The service lost moves. Drop what you made of earlier events. */
    public val restarted: Boolean,
)

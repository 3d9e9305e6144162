package meydan.client

import io.grpc.Channel
import io.grpc.Status
import kotlinx.coroutines.flow.Flow
import meydan.v1.FollowGamesRequest
import meydan.v1.FollowGamesResponse
import meydan.v1.GameServiceGrpcKt.GameServiceCoroutineStub
import meydan.v1.GameState
import meydan.v1.ListedGame
import meydan.v1.getStateRequest
import meydan.v1.listedGame
import kotlin.time.Duration

public class GameList internal constructor(
    public val running: List<ListedGame>,
    /** The games that have started, changed or ended since the last list. */
    public val changed: List<ListedGame>,
    /** The uids of games that can no longer be read, and so have left the list without an ending. */
    public val gone: List<String>,
    public val connection: Connection,
    /** Why it is reconnecting. */
    public val error: MeydanException?,
)

internal class Follower(
    private val caller: Caller,
    private val request: FollowGamesRequest,
    private val send: suspend (GameList) -> Unit,
) : StreamReader<FollowGamesResponse> {
    /** By uid. */
    private val running = LinkedHashMap<String, ListedGame>()
    private val changed = LinkedHashMap<String, ListedGame>()
    private val gone = ArrayList<String>()

    /** A new stream says nothing of the games that ended before it opened. */
    private val unconfirmed = HashSet<String>()
    private var isLive = false

    override fun open(channel: Channel): Flow<FollowGamesResponse> = GameServiceCoroutineStub(channel).followGames(request)

    override suspend fun receive(message: FollowGamesResponse, isFirst: Boolean): Boolean {
        if (isFirst) unconfirmed += running.keys
        message.gamesList.forEach(::note)
        if (message.caughtUp) {
            lookUpUnconfirmed()
            if (!isLive || changed.isNotEmpty() || gone.isNotEmpty()) tell(Connection.LIVE, null)
        }
        return false
    }

    override suspend fun lose(connection: Connection, error: MeydanException?): Unit = tell(connection, error)

    private suspend fun tell(connection: Connection, error: MeydanException?) {
        send(GameList(running.values.toList(), changed.values.toList(), gone.toList(), connection, error))
        changed.clear()
        gone.clear()
        isLive = connection == Connection.LIVE
    }

    private fun note(listed: ListedGame) {
        val uid = listed.game.uid
        val known = running[uid]?.state
        unconfirmed -= uid
        if (known?.version == listed.state.version && known.tag == listed.state.tag) return
        changed[uid] = listed
        if (belongs(listed.state)) running[uid] = listed else running -= uid
    }

    private fun belongs(state: GameState): Boolean =
        !state.hasOutcome() && (request.hasGroup() || state.seatsList.any { it.occupant.playerId == request.playerId })

    /** One try, so that the list is not held up. What is left waits for the next message. */
    private suspend fun lookUpUnconfirmed() {
        for (uid in unconfirmed.toList()) {
            val request = getStateRequest { gameId = running.getValue(uid).game.gameId }
            try {
                val found = caller.call(patience = Duration.ZERO) { GameServiceCoroutineStub(it).getState(request) }
                val listed = listedGame {
                    game = found.game
                    state = found.state
                    if (found.hasAnnulment()) annulment = found.annulment
                }
                if (found.game.uid == uid) note(listed)
            } catch (error: MeydanException) {
                if (error.mayPass() ||
                    error is MeydanException.Closed ||
                    error.refusal?.code == Status.Code.UNAUTHENTICATED
                ) {
                    return
                }
            }
            if (unconfirmed.remove(uid)) {
                running -= uid
                gone += uid
            }
        }
    }
}

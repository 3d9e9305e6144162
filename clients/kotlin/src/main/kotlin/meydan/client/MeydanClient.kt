package meydan.client

import io.grpc.Channel
import io.grpc.ManagedChannel
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.channelFlow
import kotlinx.coroutines.launch
import meydan.v1.AnalysisServiceGrpcKt.AnalysisServiceCoroutineStub
import meydan.v1.FollowGamesRequest
import meydan.v1.GameServiceGrpcKt.GameServiceCoroutineStub
import meydan.v1.ListEventsRequest
import meydan.v1.ListEventsResponse
import meydan.v1.ListGamesRequest
import meydan.v1.ListGamesResponse
import meydan.v1.ReviewGameResponse
import meydan.v1.followGamesRequest
import meydan.v1.reviewGameRequest
import java.io.Closeable
import kotlin.time.Duration

/**
 * A way to the service, of which an app needs one. It connects when first used. Its functions may be called from
 * any thread, and throw [MeydanException].
 *
 * @param dial makes a new channel whenever one has failed, as with a pinned certificate.
 */
public class MeydanClient(dial: () -> ManagedChannel, configure: ClientOptions.() -> Unit = {}) : Closeable {
    /** For `https://HOST:PORT`, or `http://` in development. */
    public constructor(url: String, configure: ClientOptions.() -> Unit = {}) : this(dialerFor(url), configure)

    private val caller = Caller(dial, ClientOptions().apply(configure))

    /** Its watchers end by themselves when the caller is closed. */
    private val scope = CoroutineScope(SupervisorJob() + Dispatchers.Default)

    /** Returns once the game's state has come. Without [playerId] the session only watches. */
    public suspend fun join(gameId: String, playerId: String = ""): GameSession {
        val watcher = Watcher(caller, gameId, playerId)
        val watching = scope.launch { watcher.run() }
        watching.invokeOnCompletion { failure -> if (failure != null) watcher.joined.completeExceptionally(failure) }
        try {
            return GameSession(watcher, watching, watcher.joined.await())
        } catch (failure: Throwable) {
            watching.cancel()
            throw failure
        }
    }

    /** That player's running games, each time that they change. It has a stream while it is collected. */
    public fun followPlayer(playerId: String): Flow<GameList> = follow(followGamesRequest { this.playerId = playerId })

    /** The same for a group. */
    public fun followGroup(group: String): Flow<GameList> = follow(followGamesRequest { this.group = group })

    public suspend fun listGames(request: ListGamesRequest): ListGamesResponse =
        caller.call { GameServiceCoroutineStub(it).listGames(request) }

    public suspend fun listEvents(request: ListEventsRequest): ListEventsResponse =
        caller.call { GameServiceCoroutineStub(it).listEvents(request) }

    /** The whole review of an ended game. */
    public suspend fun review(gameId: String): ReviewGameResponse {
        val request = reviewGameRequest { this.gameId = gameId }
        val review = ReviewGameResponse.newBuilder()
        val reader = object : StreamReader<ReviewGameResponse> {
            override val patience: Duration = caller.options.patience

            override fun open(channel: Channel): Flow<ReviewGameResponse> =
                AnalysisServiceCoroutineStub(channel).reviewGame(request)

            override suspend fun receive(message: ReviewGameResponse, isFirst: Boolean): Boolean {
                if (isFirst) review.clear()
                return review.mergeFrom(message).seatsCount > 0
            }
        }
        caller.stream(reader)
        return review.build()
    }

    /** Closes the streams until [wake], so that the player counts as away and gets push. Joining and reviews wait. */
    public fun sleep(): Unit = caller.sleep()

    /** Resumes every stream and call at once, on a new connection. Also call it when the network has changed. */
    public fun wake(): Unit = caller.wake()

    /** Ends every session, stream, call and connection. */
    override fun close(): Unit = caller.close()

    private fun follow(request: FollowGamesRequest): Flow<GameList> = channelFlow {
        try {
            caller.stream(Follower(caller, request, ::send))
        } catch (_: MeydanException.Closed) {
            // The flow ends with its client.
        }
    }
}

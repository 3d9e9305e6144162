// Puts the Kotlin library under the conformance suite. clients/README.md has the protocol.

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.onEach
import kotlinx.coroutines.launch
import meydan.client.GameList
import meydan.client.GameSession
import meydan.client.GameUpdate
import meydan.client.MeydanClient
import meydan.client.MeydanException
import meydan.v1.ListedGame
import meydan.v1.Move
import meydan.v1.deadlineOrNull
import meydan.v1.kosMove
import meydan.v1.mangalaMove
import meydan.v1.move
import org.json.JSONObject
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.DurationUnit
import kotlin.time.TimeSource.Monotonic.markNow

private val scope = CoroutineScope(Dispatchers.Default)
private val answers = Channel<Any?>(Channel.UNLIMITED)
private lateinit var client: MeydanClient
private lateinit var session: GameSession

@Volatile private var shownAt = markNow()

fun main() = generateSequence(::readLine).map(::JSONObject).forEach { command ->
    scope.launch {
        try {
            say("id" to command["id"], "value" to run(command).takeUnless { it == Unit })
        } catch (error: MeydanException) {
            say("id" to command["id"], "error" to describe(error))
        }
    }
}

private fun say(vararg fields: Pair<String, Any?>) = println(JSONObject(mapOf(*fields)))

private suspend fun run(command: JSONObject): Any? = when (val name = command.getString("do")) {
    "connect" -> client = connect(command)
    "answer" -> answers.send(command.opt("value"))
    "join" -> {
        session = client.join(command.getString("game"), command.optString("player"))
        scope.launch(start = CoroutineStart.UNDISPATCHED) {
            session.signals.collect { say("signal" to listOf(it.seat, it.code)) }
        }
        report("update", session.updates.onEach { if (it.events.isNotEmpty()) shownAt = markNow() }.map(::describe))
    }
    "play" -> play()
    "think" -> think(command.getLong("forMs"), command.getLong("untilMsLeft"))
    "tap" -> command.getJSONArray("pits").forEach { session.move(sow(it as Int)) }
    "premove" -> session.premove(moveIn(command))
    "tapAndPremove" -> {
        scope.launch(start = CoroutineStart.UNDISPATCHED) { session.move(moveIn(command)) }
        session.premove(moveIn(command))
    }
    "cancelPremove" -> session.cancelPremove()
    "startThinking" -> session.startThinking()
    "signal" -> session.sendSignal(command.getInt("code"))
    "abort" -> session.abort()
    "resign" -> session.resign()
    "offerDraw" -> session.offerDraw()
    "answerDraw" -> session.answerDraw(command.getBoolean("accept"))
    "clocks" -> mapOf(
        "timeLeftMs" to session.timeLeft()?.inWholeMilliseconds,
        "banksMs" to listOf(1, 2).map { session.bank(it)?.inWholeMilliseconds },
        "absenceMs" to session.view.value.absent.firstOrNull()?.deadlineOrNull?.let(session::timeUntil)?.inWholeMilliseconds,
    )
    "follow" -> report("list", client.followPlayer(command.getString("player")).map(::describe))
    "review" -> client.review(command.getString("game")).movesCount
    "sleep" -> client.sleep()
    "wake" -> client.wake()
    "leave" -> session.close()
    "close" -> client.close()
    else -> error("there is no command $name")
}

private fun connect(command: JSONObject) = MeydanClient(command.getString("url")) {
    if (command.has("callTimeoutMs")) callTimeout = command.getInt("callTimeoutMs").milliseconds
    if (command.has("patienceMs")) patience = command.getInt("patienceMs").milliseconds
    if (command.has("silenceMs")) silence = command.getInt("silenceMs").milliseconds
    token = {
        say("ask" to mapOf("token" to true))
        answers.receive() as? String ?: error("offline")
    }
}

private fun sow(number: Int) = move { mangala = mangalaMove { pit = number } }

private fun moveIn(command: JSONObject): Move {
    if (command.has("pit")) return sow(command.getInt("pit"))
    val er = kosMove {
        fromHole = command.getInt("from")
        toHole = command.getInt("to")
    }
    return move { kos = er }
}

private suspend fun play() {
    val view = session.view.value
    val turn = checkNotNull(view.myTurn)
    if (turn.mustThrow) session.throwSticks(view.state) else session.move(turn.getLegalMoves(0).move, view.state)
}

private suspend fun think(forMs: Long, untilMsLeft: Long): Double {
    while (shownAt.elapsedNow() < forMs.milliseconds && checkNotNull(session.timeLeft()) > untilMsLeft.milliseconds) delay(1)
    return shownAt.elapsedNow().toDouble(DurationUnit.MILLISECONDS).also { play() }
}

private fun report(name: String, reports: Flow<Any>) {
    scope.launch {
        val error = runCatching { reports.collect { say(name to it) } }.exceptionOrNull()
        say("end" to mapOf("error" to error?.let { describe(it as MeydanException) }))
    }
}

private fun describe(error: MeydanException): Map<String, Any?> {
    val refusal = error as? MeydanException.Refused
    val reason = when (error) {
        is MeydanException.Refused -> error.reason.name.removePrefix("ERROR_REASON_")
        is MeydanException.Unreachable -> "UNREACHABLE"
        is MeydanException.NoToken -> "NO_TOKEN"
        is MeydanException.DoubleTap -> "DOUBLE_TAP"
        is MeydanException.Closed -> "CLOSED"
        else -> error.toString()
    }
    return mapOf(
        "reason" to reason,
        "rule" to refusal?.metadata?.get("rule"),
        "field" to refusal?.field,
        "retryAfterMs" to refusal?.retryAfter?.inWholeMilliseconds,
        "isOutcomeUnknown" to error.isOutcomeUnknown,
    )
}

private fun describe(update: GameUpdate) = mapOf(
    "events" to update.events.map { listOf(it.version, it.tag.toUInt().toLong()) },
    "restarted" to update.restarted,
    "version" to update.view.state.version,
    "isMyTurn" to (update.view.myTurn != null),
    "hasEnded" to (update.view.outcome != null),
    "isInMaintenance" to (update.view.maintenance != null),
    "absent" to update.view.absent.map { it.seat },
    "throws" to update.view.throws.name.lowercase(),
    "connection" to update.view.connection.name.lowercase(),
)

private fun describe(list: GameList): Map<String, Any> {
    fun brief(games: List<ListedGame>) = games.map { listOf(it.game.gameId, it.state.version) }
    return mapOf(
        "running" to brief(list.running),
        "changed" to brief(list.changed),
        "connection" to list.connection.name.lowercase(),
    )
}

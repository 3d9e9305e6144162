import meydan.client.MeydanClient
import meydan.client.MeydanException
import meydan.v1.ErrorReason

suspend fun main(arguments: Array<String>) {
    val (url, gameId, playerId, playerToken) = arguments
    // Reasons are found by name, which shrinking could break.
    val failure = runCatching { MeydanClient(url) { token = { playerToken } }.use { it.join("no-such-game") } }.exceptionOrNull()
    check((failure as? MeydanException.Refused)?.reason == ErrorReason.ERROR_REASON_GAME_NOT_FOUND) { "joining gave $failure" }
    play(url, gameId, playerId) { playerToken }
}

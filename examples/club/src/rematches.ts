import { type Client, type CreateGameRequest, type GameState, MeydanError } from "meydan-client/node";
import { ClubError } from "./contract.js";
import { playersOf, rematchOf } from "./terms.js";

/** How many rematches that have already been played it looks past. */
const MOST_SKIPPED = 100;

/** The first rematch of the member's ended game that has not ended too. */
export async function nextRematch(meydan: Client, member: string, gameId: string): Promise<{ request: CreateGameRequest; isRunning: boolean }> {
  const { game, state } = await meydan.games.getState({ gameId });
  const seats = state?.seats.flatMap(({ occupant }) => occupant ?? []) ?? [];
  if (!game || !playersOf({ seats }).includes(member)) throw new ClubError("NOT_SEATED");
  if (!hasEnded(state)) throw new ClubError("GAME_RUNNING");

  let rematch = rematchOf(game, seats);
  for (let skipped = 0; skipped < MOST_SKIPPED; skipped++) {
    const standing = await stateOf(meydan, rematch.gameId);
    if (!hasEnded(standing)) return { request: rematch, isRunning: standing !== undefined };
    rematch = rematchOf(rematch, rematch.seats);
  }
  throw new ClubError("BAD_REQUEST", "ask for a rematch of a later game");
}

function hasEnded(state: GameState | undefined): boolean {
  return state?.status.case === "outcome";
}

async function stateOf(meydan: Client, gameId: string): Promise<GameState | undefined> {
  try {
    return (await meydan.games.getState({ gameId })).state;
  } catch (error) {
    if (error instanceof MeydanError && error.reason === "GAME_NOT_FOUND") return undefined;
    throw error;
  }
}

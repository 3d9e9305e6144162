// Both players work out the same request for a rematch, so whoever presses second joins the first one's game.

import { MeydanError } from "meydan-client";
import { goTo, goToGame } from "../address";
import { client } from "../client";
import { occupants } from "../seats";
import type { Sender } from "../ui/useSender";
import type { Listed, LiveList } from "../useLiveList";

/** How many rematches that have already been played it looks past. */
const MOST_SKIPPED = 100;

export interface Rematch {
  /** It has begun without this player. */
  isWaiting: boolean;
  start(): void;
}

/** `g` is followed by `g.game2`, and that by `g.game3`. */
function rematchId(gameId: string): string {
  const [, first = gameId, number = "1"] = /^(.*)\.game(\d{1,6})$/.exec(gameId) ?? [];
  return `${first}.game${Number(number) + 1}`;
}

/** `CreateGame` cannot say, since it takes an archived game's id for a new game. */
async function wasPlayed(gameId: string): Promise<boolean> {
  try {
    const { state } = await client.games.getState({ gameId });
    return state?.status.case === "outcome";
  } catch (error) {
    if (error instanceof MeydanError && error.reason === "GAME_NOT_FOUND") return false;
    throw error;
  }
}

async function createRematch({ game, state }: Listed): Promise<string> {
  const { setup, clock, presence, notifications, group, allowSpectators } = game;
  let { gameId } = game;
  let seats = occupants(state).map((seat) => seat ?? {});
  for (let skipped = 0; skipped <= MOST_SKIPPED; skipped++) {
    gameId = rematchId(gameId);
    // Everyone moves up a seat, which changes sides and keeps partners.
    seats = [...seats.slice(1), ...seats.slice(0, 1)];
    if (await wasPlayed(gameId)) continue;
    await client.games.createGame({ gameId, seats, setup, clock, presence, notifications, group, allowSpectators });
    break;
  }
  return gameId;
}

export function rematchOf(ended: Listed, myGames: LiveList, sender: Sender): Rematch {
  const next = rematchId(ended.game.gameId);
  const isWaiting = myGames.running.some(({ game }) => game.gameId === next);
  const join = (): void => goTo({ page: "game", name: next });
  const create = (): void => sender.send(() => goToGame(createRematch(ended)));
  return { isWaiting, start: isWaiting ? join : create };
}

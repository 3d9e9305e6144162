// Both players work out the same request for a rematch, so whoever presses second joins the first one's game.

import { goToGame } from "../address";
import { client } from "../client";
import { occupants } from "../seats";
import type { Sender } from "../ui/useSender";
import { hasEnded, type Listed, type LiveList } from "../useLiveList";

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

async function createRematch({ game, state }: Listed, skipped = 0): Promise<string> {
  const gameId = rematchId(game.gameId);
  const { setup, clock, presence, notifications, group, allowSpectators } = game;
  // Everyone moves up a seat, which changes sides and keeps partners.
  const [first = {}, ...others] = occupants(state).map((seat) => seat ?? {});
  const reply = await client.games.createGame({ gameId, seats: [...others, first], setup, clock, presence, notifications, group, allowSpectators });
  const made = reply.game && reply.state && { game: reply.game, state: reply.state };
  return made && hasEnded(made) && skipped < MOST_SKIPPED ? createRematch(made, skipped + 1) : gameId;
}

export function rematchOf(ended: Listed, myGames: LiveList, sender: Sender): Rematch {
  return {
    isWaiting: myGames.running.some(({ game }) => game.gameId === rematchId(ended.game.gameId)),
    start: () => sender.send(() => goToGame(createRematch(ended))),
  };
}

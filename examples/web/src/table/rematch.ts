// Both players work out the same request for a rematch, so whoever presses second joins the first one's game.

import type { GameView } from "meydan-client";
import { goTo } from "../address";
import { client } from "../client";
import { occupants } from "../seats";
import type { LiveList } from "../useLiveList";
import type { Sender } from "../ui/useSender";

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

/** Undefined unless the game has ended, and the player sat in it. */
export function rematchOf({ game, state, outcome }: GameView, mySeat: number, myGames: LiveList, sender: Sender): Rematch | undefined {
  if (!outcome || !mySeat) return undefined;
  const gameId = rematchId(game.gameId);
  const start = async (): Promise<void> => {
    const { setup, clock, presence, notifications, group, allowSpectators } = game;
    // Everyone moves up a seat, which changes sides and keeps partners.
    const [first, ...others] = occupants(state).map((seat) => seat ?? {});
    await client.games.createGame({ gameId, seats: [...others, first ?? {}], setup, clock, presence, notifications, group, allowSpectators });
    goTo({ page: "game", name: gameId });
  };
  return { isWaiting: myGames.running.some((listed) => listed.game.gameId === gameId), start: () => sender.send(start) };
}

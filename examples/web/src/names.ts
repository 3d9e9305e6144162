// Meydan knows players only by id, and the club has their names.

import type { ListedGame } from "meydan-client";
import { ask, MOST_NAMES_A_CALL } from "./club";
import { words } from "./words";

/** Play does not wait longer for a club that is away. */
const LONGEST_WAIT_MS = 2000;
const RETRY_MS = 10_000;

const names = new Map<string, string>();
const lookups = new Map<string, Promise<unknown>>();

export function shownName(name: string): string {
  return name || words.guest;
}

export function nameOf(playerId: string): string {
  return shownName(names.get(playerId) ?? playerId);
}

export function setName(playerId: string, name: string): void {
  names.set(playerId, name);
}

/** Returns once `nameOf` knows those who began the games, and those who sit in them now. */
export async function learnNames(games: readonly Pick<ListedGame, "game" | "state">[]): Promise<void> {
  const seats = games.flatMap(({ game, state }) => [...(game?.seats ?? []), ...(state?.seats.map(({ occupant }) => occupant) ?? [])]);
  const ids = new Set(seats.flatMap((seat) => (seat?.occupant.case === "playerId" ? seat.occupant.value : [])));
  const unknown = [...ids].filter((id) => !lookups.has(id));
  while (unknown.length > 0) lookUp(unknown.splice(0, MOST_NAMES_A_CALL));
  await Promise.all([...ids].map((id) => lookups.get(id)));
}

function lookUp(ids: string[]): void {
  const answered = ask("names", { ids }).then(
    (found) => found.forEach(([id, name]) => setName(id, name)),
    () => setTimeout(() => ids.forEach((id) => lookups.delete(id)), RETRY_MS),
  );
  const lookup = Promise.race([answered, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))]);
  ids.forEach((id) => lookups.set(id, lookup));
}

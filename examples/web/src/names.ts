// Meydan knows players only by id, and the club has their names.

import type { ListedGame } from "meydan-client";
import { useEffect, useState } from "preact/hooks";
import { ask, MOST_NAMES_A_CALL, type Reply } from "./club";
import { words } from "./words";

/** Play does not wait longer for a club that is away. */
const LONGEST_WAIT_MS = 2000;
const RETRY_MS = 3000;

const names = new Map<string, string>();
const lookups = new Map<string, Promise<void>>();
const lateAnswers = new EventTarget();

export function shownName(name: string): string {
  return name || words.guest;
}

export function nameOf(playerId: string): string {
  return shownName(names.get(playerId) ?? "");
}

export function setName(playerId: string, name: string): void {
  names.set(playerId, name);
}

/** Returns once `nameOf` knows those who began the games, and those who sit in them now. */
export async function learnNames(games: readonly Pick<ListedGame, "game" | "state">[]): Promise<void> {
  const seats = games.flatMap(({ game, state }) => [...(game?.seats ?? []), ...(state?.seats.map(({ occupant }) => occupant) ?? [])]);
  const ids = new Set(seats.flatMap((seat) => (seat?.occupant.case === "playerId" ? seat.occupant.value : [])));
  const unknown = [...ids].filter((id) => !lookups.has(id));
  while (unknown.length > 0) {
    const batch = unknown.splice(0, MOST_NAMES_A_CALL);
    const lookup = lookUp(batch);
    batch.forEach((id) => lookups.set(id, lookup));
  }
  await Promise.all([...ids].map((id) => lookups.get(id)));
}

/** Counts the lookups that were answered after their wait, so that what was drawn without them can be drawn again. */
export function useLateNames(): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const note = (): void => setCount((last) => last + 1);
    lateAnswers.addEventListener("answer", note);
    return () => lateAnswers.removeEventListener("answer", note);
  }, []);
  return count;
}

async function lookUp(ids: string[]): Promise<void> {
  const answered = askUntilAnswered(ids).then(() => true);
  const isInTime = await Promise.race([answered, pause(LONGEST_WAIT_MS)]);
  if (!isInTime) void answered.then(() => lateAnswers.dispatchEvent(new Event("answer")));
}

async function askUntilAnswered(ids: string[]): Promise<void> {
  let found: Reply<"names"> | void;
  do found = await ask("names", { ids }).catch(() => pause(RETRY_MS));
  while (!found);
  found.forEach(([id, name]) => setName(id, name));
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

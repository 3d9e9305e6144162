import type { Game } from "meydan-client";
import type { GameName } from "../club";
import type { GameKind } from "./kind";
import { kos } from "./kos";
import { mangala } from "./mangala";

export const KINDS: Record<GameName, GameKind> = { mangala, kos };

/** Undefined for a game that a newer server has added. */
export function kindOf({ setup }: Game): GameKind | undefined {
  return setup.case && KINDS[setup.case];
}

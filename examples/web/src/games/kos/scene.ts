import { type Er, type ErMoved, type GameEvent, type GameState, type KosPosition, type SticksThrown, Throw } from "meydan-client";
import type { Frame } from "../kind";
import { homeOf } from "./route";

const STEP_MS = 170;
const THROW_MS = 450;
const PAUSE_MS = 500;

export interface Scene {
  ers: Er[];
  rights: number[];
  /** The seats that have thrown a Kös. */
  qualifiedSeats: number[];
  lastThrow?: { sticks: SticksThrown; seat: number };
  /** Where the latest move began and ended. */
  trail: number[];
  /** An er on its way, which may be passing over another. */
  moving?: Er;
}

function standing(position: KosPosition | undefined): Pick<Scene, "ers" | "rights" | "qualifiedSeats"> {
  return { ers: position?.ers ?? [], rights: position?.rights ?? [], qualifiedSeats: position?.qualifiedSeats ?? [] };
}

export function sceneOf({ board }: GameState, last?: Scene): Scene {
  return { trail: [], ...last, ...standing(board.case === "kos" ? board.value.position : undefined) };
}

export function opening({ kind }: GameEvent): Scene {
  const position = kind.case === "gameCreated" && kind.value.position.case === "kos" ? kind.value.position.value : undefined;
  return { trail: [], ...standing(position) };
}

export function frames(before: Scene, { kind, seat }: GameEvent): Frame<Scene>[] {
  switch (kind.case) {
    case "sticksThrown":
      return [{ scene: afterThrow(before, kind.value, seat), ms: THROW_MS }];
    case "erMoved":
      return journey(before, kind.value);
    case "rightsWaived":
      return [{ scene: { ...before, rights: [] }, ms: PAUSE_MS }];
    default:
      return [];
  }
}

function afterThrow(before: Scene, thrown: SticksThrown, seat: number): Scene {
  return {
    ...before,
    lastThrow: { sticks: thrown, seat },
    rights: [...before.rights, thrown.result].sort((one, other) => one - other),
    qualifiedSeats: thrown.result === Throw.KOS ? [...new Set([...before.qualifiedSeats, seat])] : before.qualifiedSeats,
  };
}

function journey(before: Scene, { fromHole, toHole, path, captured }: ErMoved): Frame<Scene>[] {
  const er = before.ers.find(({ hole }) => hole === fromHole);
  if (!er) return [];
  const others = before.ers.filter((other) => other !== er);
  const leaving = { ...before, ers: others, trail: [fromHole], rights: before.rights.toSpliced(before.rights.indexOf(path.length), 1) };
  const steps = path.map((hole) => ({ scene: { ...leaving, moving: { ...er, hole } }, ms: captured && hole === toHole ? PAUSE_MS : STEP_MS }));

  const leavesEnemyHome = Boolean(homeOf(fromHole)) && homeOf(fromHole) !== er.side && !homeOf(toHole);
  const arrived = { ...er, hole: toHole, returned: er.returned || leavesEnemyHome };
  const ers = [...others.filter(({ hole }) => hole !== toHole), arrived];
  return [...steps, { scene: { ...leaving, ers, trail: [fromHole, toHole] }, ms: 0 }];
}

import { type GameEvent, type GameState, type MangalaPosition, type MangalaSet, type PitSown, Side } from "meydan-client";
import type { Frame } from "../kind";

export const PITS = [1, 2, 3, 4, 5, 6];
export const STORE = 7;

const STONE_MS = 280;
const CAPTURE_MS = 800;
const SET_END_MS = 1600;
const FRESH_ROW = [4, 4, 4, 4, 4, 4, 0];

/** Its places are indexes from `placeOf`. */
export interface Scene {
  stones: number[];
  sets: MangalaSet[];
  /** Where the latest move began. */
  played?: number;
  /** The pits that it captured, or whose leftovers are being gathered. */
  taken: number[];
  /** While sowing: where the hand is, and what it still holds. */
  hand?: { place: number; stones: number };
}

export function placeOf({ side, number }: { side: Side; number: number }): number {
  return (side === Side.FIRST ? 0 : STORE) + number - 1;
}

export function stonesAt(scene: Scene, side: Side, number: number): number {
  return scene.stones[placeOf({ side, number })] ?? 0;
}

function stonesOf(position: MangalaPosition | undefined): number[] {
  return [position?.first, position?.second].flatMap((row) => [...(row?.pits ?? []), row?.store ?? 0]);
}

export function sceneOf({ board }: GameState): Scene {
  const state = board.case === "mangala" ? board.value : undefined;
  return {
    stones: stonesOf(state?.position),
    sets: state?.finishedSets ?? [],
    played: state?.lastPlayed && placeOf(state.lastPlayed),
    taken: state?.lastEmptied ? [placeOf(state.lastEmptied)] : [],
  };
}

export function opening({ kind }: GameEvent): Scene {
  const position = kind.case === "gameCreated" && kind.value.position.case === "mangala" ? kind.value.position.value : undefined;
  return { stones: stonesOf(position), sets: [], taken: [] };
}

export function frames(before: Scene, { kind, tag }: GameEvent, next: GameEvent | undefined): Frame<Scene>[] {
  if (kind.case === "pitSown") return sowing(before, kind.value);
  if (kind.case !== "setEnded") return [];
  const isLastSet = next?.kind.case === "gameEnded" && next.tag === tag;
  return endOfSet(before, kind.value, isLastSet);
}

function changed(stones: number[], place: number, by: number): number[] {
  return stones.with(place, (stones[place] ?? 0) + by);
}

function sowing(before: Scene, { pit, drops, captured, capturedFrom }: PitSown): Frame<Scene>[] {
  if (!pit) return [];
  const played = placeOf(pit);
  let scene: Scene = { ...before, stones: changed(before.stones, played, -drops.length), played, taken: [], hand: { place: played, stones: drops.length } };
  const all = [{ scene, ms: STONE_MS }];
  drops.map(placeOf).forEach((place, index) => {
    scene = { ...scene, stones: changed(scene.stones, place, 1), hand: { place, stones: drops.length - index - 1 } };
    all.push({ scene, ms: STONE_MS });
  });

  const taken = capturedFrom.map(placeOf);
  if (captured > 0) all.push({ scene: { ...scene, taken }, ms: CAPTURE_MS });
  const emptied = scene.stones.map((stones, place) => (taken.includes(place) ? 0 : stones));
  const stones = changed(emptied, placeOf({ side: pit.side, number: STORE }), captured);
  return [...all, { scene: { ...scene, stones, taken, hand: undefined }, ms: 0 }];
}

function endOfSet(before: Scene, set: MangalaSet, isLastSet: boolean): Frame<Scene>[] {
  const sets = [...before.sets, set];
  const pitsWithStones = before.stones.flatMap((stones, place) => (stones > 0 && place % STORE !== STORE - 1 ? [place] : []));
  const gatheredRow = (store: number): number[] => [...PITS.map(() => 0), store];
  const gathering = [
    { scene: { ...before, taken: pitsWithStones }, ms: SET_END_MS },
    { scene: { stones: [set.firstStones, set.secondStones].flatMap(gatheredRow), sets, taken: [] }, ms: SET_END_MS },
  ];
  const ending = set.lostOnTime ? [{ scene: { ...before, sets }, ms: SET_END_MS }] : gathering;
  return isLastSet ? ending : [...ending, { scene: { stones: [...FRESH_ROW, ...FRESH_ROW], sets, taken: [] }, ms: 0 }];
}

// Where the holes lie, and the way between them.

import { Side } from "meydan-client";

export const HOLES = Array.from({ length: 40 }, (_, index) => index + 1);

/** The steps that only a Kös takes. */
const CROSSINGS: Record<number, number> = { 10: 11, 40: 21, 30: 31, 20: 1 };

export function homeOf(hole: number): Side {
  if (hole <= 10) return Side.FIRST;
  return hole > 30 ? Side.SECOND : Side.UNSPECIFIED;
}

/** A hole's column and row, from 1, with the viewer's home at the bottom. */
export function cellOf(hole: number, viewer: Side): [number, number] {
  const [lane, step] = [Math.floor((hole - 1) / 10), (hole - 1) % 10];
  const [column, row] = [lane % 2 === 0 ? step + 1 : 10 - step, 4 - lane];
  return viewer === Side.SECOND ? [11 - column, 5 - row] : [column, row];
}

export function exitsOf(hole: number): { to: number; isCrossing: boolean }[] {
  const crossing = CROSSINGS[hole];
  const isEndOfHome = hole === 10 || hole === 40;
  return [...(isEndOfHome ? [] : [{ to: hole === 30 ? 11 : hole + 1, isCrossing: false }]), ...(crossing ? [{ to: crossing, isCrossing: true }] : [])];
}

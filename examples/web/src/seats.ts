// Who sits where, and what to call them. Seats count from 1.

import { type BotLevel, EndReason, type Game, type GameState, type Outcome, type Seat, Side, type Turn, Verdict } from "meydan-client";
import { nameOf } from "./names";
import { words } from "./words";

export const SIDES = [Side.FIRST, Side.SECOND] as const;

export function sideOf(seat: number): Side {
  return seat % 2 === 1 ? Side.FIRST : Side.SECOND;
}

export function otherSide(side: Side): Side {
  return side === Side.FIRST ? Side.SECOND : Side.FIRST;
}

export function seatsOf(side: Side, seatCount: number): number[] {
  return [side, side + 2].filter((seat) => seat <= seatCount);
}

/** Those who sit in the game now. */
export function occupants(state: GameState): (Seat | undefined)[] {
  return state.seats.map((seat) => seat.occupant);
}

/** Zero for a spectator. */
export function seatOf(player: string, state: GameState): number {
  return occupants(state).findIndex((seat) => seat?.occupant.value === player) + 1;
}

export function turnOf(state: GameState): Turn | undefined {
  return state.status.case === "turn" ? state.status.value : undefined;
}

function isTurnOf(player: string, state: GameState): boolean {
  return turnOf(state)?.playerId === player && !state.pausedUntil;
}

export function isOfferedDraw(seat: number, state: GameState): boolean {
  const isInPerson = state.seats[seat - 1]?.standIn === 0;
  return isInPerson && turnOf(state) !== undefined && state.drawOffer > 0 && state.drawOffer !== sideOf(seat);
}

export function needsAnswerFrom(player: string, state: GameState): boolean {
  return isTurnOf(player, state) || isOfferedDraw(seatOf(player, state), state);
}

export function isPerson(seat: Seat | undefined): boolean {
  return seat?.occupant.case === "playerId";
}

export function botName(level: BotLevel): string {
  return words.bots[level - 1] ?? words.bot;
}

export interface Names {
  seat(seat: number): string;
  side(side: Side): string;
}

export function namesOf(seats: readonly (Seat | undefined)[]): Names {
  const names = seats.map((seat) => (seat?.occupant.case === "bot" ? botName(seat.occupant.value) : nameOf(seat?.occupant.value ?? "")));
  const seat = (number: number): string => {
    const name = names[number - 1] ?? "";
    const hasTwin = names.filter((other) => other === name).length > 1;
    return hasTwin ? `${name} ${number}` : name;
  };
  return { seat, side: (side) => seatsOf(side, seats.length).map(seat).join(" & ") };
}

/** Such as "Bora 28, Ayşe 20". */
export function namedScore(names: Names, [first, second]: [number, number], leading: Side): string {
  const parts = [`${names.side(Side.FIRST)} ${words.number(first)}`, `${names.side(Side.SECOND)} ${words.number(second)}`];
  return (leading === Side.SECOND ? parts.toReversed() : parts).join(", ");
}

export function winnerOf({ verdict }: Outcome): Side {
  if (verdict === Verdict.FIRST_WON) return Side.FIRST;
  return verdict === Verdict.SECOND_WON ? Side.SECOND : Side.UNSPECIFIED;
}

export function setCount({ setup }: Game): number {
  return (setup.case === "mangala" && setup.value.rules?.sets) || 1;
}

/** In a match a mars belongs to one set, so it is told with that set. */
export function verdictText(outcome: Outcome, names: Names, game: Game): string {
  const winner = winnerOf(outcome);
  if (winner) return words.won(names.side(winner), outcome.mars && setCount(game) === 1);
  return outcome.verdict === Verdict.DRAW ? words.drawn : words.noResult;
}

/** Empty for a game that was played out. */
export function reasonText({ reason, seat }: Outcome, names: Names): string {
  if (seat === 0 && reason === EndReason.NO_SHOW) return words.nobodyPlayed;
  if (seat === 0 && reason === EndReason.LEFT) return words.bothLeft;
  if (seat !== 0 && reason === EndReason.CANCELLED) return words.abortedBy(names.seat(seat));
  return words.endReasons[EndReason[reason] as keyof typeof EndReason]?.(names.seat(seat)) ?? "";
}

/** One line for a list. */
export function standingText({ game, state }: { game: Game; state: GameState }, player: string): string {
  const names = namesOf(occupants(state));
  if (state.status.case === "outcome") return verdictText(state.status.value, names, game);
  if (state.pausedUntil) return words.paused;
  if (isOfferedDraw(seatOf(player, state), state)) return words.offersDraw(names.side(state.drawOffer));
  return player && isTurnOf(player, state) ? words.yourTurn : words.turnOf(names.seat(turnOf(state)?.seat ?? 0));
}

// What a seat may still do, and what it stands to lose.

import { durationMs } from "@bufbuild/protobuf/wkt";
import { Actor, type GameEvent, type GameSession, type GameView, type SeatState } from "meydan-client";
import { isPerson, type Names, seatsOf, setCount, sideOf, turnOf } from "../seats";
import { clockReading } from "../ui/time";
import { words } from "../words";

const LAST_WARNING_MS = 20_000;

/** A partner who resigns leaves the seat to a stand-in for good. */
export function hasResigned({ events }: GameView, seat: number): boolean {
  const change = events.findLast((event) => event.kind.case === "seatChanged" && event.seat === seat);
  return change?.actor === Actor.PLAYER && change.kind.case === "seatChanged" && change.kind.value.standIn > 0;
}

/** Until the seat's side has played, and in Kös until anyone has. */
export function mayAbort({ game, state }: GameView, seat: number): boolean {
  const counted = state.seats.filter((_, index) => game.setup.case === "kos" || sideOf(index + 1) === sideOf(seat));
  return game.allowAbort && !counted.some(hasHadTurn);
}

function hasHadTurn({ ownTurns, timeouts, standInTurns }: SeatState): boolean {
  return ownTurns + timeouts + standInTurns > 0;
}

/** What resigning does, where that is more than losing a game. */
export function resignationText({ game, state }: GameView, names: Names, mySeat: number): string | undefined {
  const partner = seatsOf(sideOf(mySeat), state.seats.length).find((seat) => seat !== mySeat) ?? 0;
  const { occupant, standIn } = state.seats[partner - 1] ?? {};
  if (!isPerson(occupant)) return setCount(game) > 1 ? words.resigningLosesMatch : undefined;
  return (game.presence?.standIn && !standIn ? words.resigningLeavesBot : words.resigningLosesForBoth)(names.seat(partner));
}

/** What will happen if the mover's time runs out. */
export function timeoutText(session: GameSession, { game: { clock }, state, events, maintenance }: GameView, names: Names, mySeat: number): string | undefined {
  const turn = turnOf(state);
  if (!turn?.deadline || !clock || maintenance) return undefined;
  const isSoon = session.msUntil(turn.deadline) <= LAST_WARNING_MS;
  const [name, isMine] = [names.seat(turn.seat), turn.seat === mySeat];
  const wouldVoid = state.seats[turn.seat - 1]?.ownTurns === 0 && (clock.abortOnNoShow || clock.firstMoveLimit !== undefined);
  if (wouldVoid) return isSoon ? words.lastChanceToBegin : undefined;
  if (clock.timeoutLosesSet) return isSoon ? (isMine ? words.yourLastChanceInSet : words.lastChanceInSet(name)) : undefined;
  if (!clock.forfeitAfter) return undefined;
  const count = timeoutsInARow(events, turn.seat);
  if (count + 1 < clock.forfeitAfter) return count > 0 ? words.timeoutsSoFar(name, count, clock.forfeitAfter) : undefined;
  if (count === 0 && !isSoon) return undefined;
  return isMine ? words.yourLastChance : words.lastChance(name);
}

export function graceText({ game, state }: GameView, names: Names): string | undefined {
  const [turn, grace] = [turnOf(state), game.clock?.firstTurnGrace];
  const seat = turn && state.seats[turn.seat - 1];
  if (!turn?.deadline || !grace || !seat || hasHadTurn(seat) || game.clock?.firstMoveLimit) return undefined;
  return words.grace(names.seat(turn.seat), clockReading(durationMs(grace)));
}

/** For the seat whose turn it is. Only a turn that the player has finished starts the count again. */
function timeoutsInARow(events: readonly GameEvent[], seat: number): number {
  const timeouts = new Set<number>();
  const plays = events.filter(({ kind }) => ["pitSown", "sticksThrown", "erMoved", "rightsWaived", "setEnded"].includes(kind.case ?? ""));
  plays.forEach((play, index) => {
    if (play.seat !== seat) return;
    // Each sowing is a turn. A turn of throws and moves lasts until another seat plays.
    const endsTurn = play.kind.case === "pitSown" || (plays[index + 1]?.seat ?? seat) !== seat;
    if (play.actor === Actor.CLOCK) timeouts.add(play.tag);
    else if (play.actor === Actor.PLAYER && endsTurn) timeouts.clear();
  });
  return timeouts.size;
}

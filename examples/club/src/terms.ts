// What the club asks of Meydan for each kind of game.

import { create } from "@bufbuild/protobuf";
import type { Duration } from "@bufbuild/protobuf/wkt";
import { BotLevel, type CreateGameRequest, CreateGameRequestSchema, type Game, type Seat, SeatSchema } from "meydan-client/node";
import { type ClockName, CLOCKS, type GameName, type Terms } from "./contract.js";

type Seconds = Pick<Duration, "seconds">;

interface Pace {
  clock?: { turnTime?: Seconds; bank?: Seconds; increment?: Seconds; forfeitAfter: number };
  absenceLimit?: Seconds;
}

const DAY_SECONDS = 86_400;
/** Time to find one's bearings. */
const FIRST_TURN_GRACE = seconds(20);

/** With a time for each turn, `absenceLimit` brings the stand-in before the third timeout. */
const PACES: Record<ClockName, Pace> = {
  none: { absenceLimit: seconds(120) },
  tenSeconds: { clock: { turnTime: seconds(10), forfeitAfter: 3 }, absenceLimit: seconds(15) },
  thirtySeconds: { clock: { turnTime: seconds(30), forfeitAfter: 3 }, absenceLimit: seconds(45) },
  threeMinutes: { clock: { bank: seconds(180), increment: seconds(2), forfeitAfter: 1 }, absenceLimit: seconds(30) },
  tenMinutes: { clock: { bank: seconds(600), increment: seconds(5), forfeitAfter: 1 }, absenceLimit: seconds(60) },
  day: { clock: { turnTime: seconds(DAY_SECONDS), forfeitAfter: 1 } },
};

function seconds(count: number): Seconds {
  return { seconds: BigInt(count) };
}

export function seatFor(playerId: string): Seat {
  return create(SeatSchema, { occupant: { case: "playerId", value: playerId } });
}

export function playerIn(seat: Seat | undefined): string | undefined {
  return seat?.occupant.case === "playerId" ? seat.occupant.value : undefined;
}

export function playersOf({ seats }: { seats: Seat[] }): string[] {
  return seats.flatMap((seat) => playerIn(seat) ?? []);
}

/** Whether the game is played in one sitting. */
export function isLive({ clock }: CreateGameRequest): boolean {
  return (clock?.turnTime?.seconds ?? 0n) < DAY_SECONDS;
}

export function clockNameOf({ clock }: CreateGameRequest): ClockName | undefined {
  const mainSeconds = (of: { bank?: Seconds; turnTime?: Seconds } | undefined): bigint | undefined => (of?.bank ?? of?.turnTime)?.seconds;
  return CLOCKS.find((name) => mainSeconds(PACES[name].clock) === mainSeconds(clock));
}

/** The clock plays for a late partner, so that one player's absence does not lose the game for two. */
function forPartners({ clock, absenceLimit }: Pace): Pace {
  // Without an absence limit, only a forfeit can end a game that everyone has left.
  return { absenceLimit, clock: clock && { turnTime: seconds(10), ...clock, forfeitAfter: absenceLimit ? 0 : 3 } };
}

/** The seats of friends are left empty. */
export function casualGame(gameId: string, host: string, { game, others, clock: pace, sets, leftover, group }: Terms): CreateGameRequest {
  const [hasFriends, hasTeams] = [others.includes("friend"), others.length > 1];
  const { clock, absenceLimit } = hasFriends && hasTeams ? forPartners(PACES[pace]) : PACES[pace];
  // Without a limit, a stand-in comes only for a partner who resigns.
  const standIn = absenceLimit || hasTeams ? BotLevel.MEDIUM : undefined;
  return create(CreateGameRequestSchema, {
    gameId,
    seats: [seatFor(host), ...others.map((other) => (other === "friend" ? {} : { occupant: { case: "bot" as const, value: other } }))],
    setup: game === "mangala" ? { case: "mangala", value: { rules: { sets, leftover } } } : { case: "kos", value: {} },
    clock: clock && { ...clock, firstTurnGrace: FIRST_TURN_GRACE, abortOnNoShow: true },
    // Bots don't mind waiting.
    presence: hasFriends ? { absenceLimit, standIn } : undefined,
    allowAbort: true,
    allowSpectators: true,
    group,
  });
}

/** In Mangala each player gets both sides of one balanced opening, since the usual start is a known win. */
export function ratedGame(gameId: string, game: GameName, players: string[]): CreateGameRequest {
  const firstTurn = { firstTurnGrace: seconds(10), firstMoveLimit: seconds(30) };
  const mangalaClock = { bank: seconds(180), increment: seconds(2), timeoutLosesSet: true };
  return create(CreateGameRequestSchema, {
    gameId,
    seats: players.map(seatFor),
    rated: true,
    setup: game === "mangala" ? { case: "mangala", value: { balancedOpenings: true, rules: { sets: 2 } } } : { case: "kos", value: {} },
    clock: { ...(game === "mangala" ? mangalaClock : PACES.tenMinutes.clock), ...firstTurn },
    presence: { absenceLimit: seconds(60) },
    allowAbort: true,
    allowSpectators: true,
  });
}

/**
 * `g` is followed by `g.game2`, and that by `g.game3`, so that two players who both ask for a rematch ask for the same game.
 * Everyone moves up a seat, which changes sides and keeps partners. It is never rated, or friends could farm ratings.
 */
export function rematchOf(last: Game | CreateGameRequest, seats: Seat[]): CreateGameRequest {
  const [, first = last.gameId, number = "1"] = /^(.*)\.game(\d{1,6})$/.exec(last.gameId) ?? [];
  const { setup, clock, presence, notifications, group, allowAbort, allowSpectators } = last;
  return create(CreateGameRequestSchema, {
    gameId: `${first}.game${Number(number) + 1}`,
    seats: [...seats.slice(1), ...seats.slice(0, 1)],
    ...{ setup, clock, presence, notifications, group, allowAbort, allowSpectators },
  });
}

// What the form's choices ask of the service.

import { BotLevel, type GameView, Leftover } from "meydan-client";
import type { client } from "../client";
import type { GameName } from "../games/kind";

type Request = Parameters<typeof client.games.createGame>[0];

const seconds = (count: number): { seconds: bigint } => ({ seconds: BigInt(count) });

/** Time for a friend to open the link, and for anyone to find their bearings. */
const GRACE_SECONDS = { friend: 120, bot: 20 };
/** The label that lists the seats which the game's link offers. */
const INVITED = "invited";

export const CLOCKS = {
  none: undefined,
  tenSeconds: { turnTime: seconds(10), forfeitAfter: 3 },
  thirtySeconds: { turnTime: seconds(30), forfeitAfter: 3 },
  threeMinutes: { bank: seconds(180), increment: seconds(2), forfeitAfter: 1 },
  tenMinutes: { bank: seconds(600), increment: seconds(5), forfeitAfter: 1 },
  day: { turnTime: seconds(86_400), forfeitAfter: 1 },
};

export const OPPONENTS = ["friend", BotLevel.EASY, BotLevel.MEDIUM, BotLevel.HARD, BotLevel.EXPERT] as const;

export interface Terms {
  game: GameName;
  opponent: (typeof OPPONENTS)[number];
  clock: keyof typeof CLOCKS;
  sets: number;
  leftover: Leftover;
  hasTeams: boolean;
  /** By seat: the player, the friend, and their partners. */
  names: string[];
  group: string;
}

export const USUAL_TERMS: Terms = {
  game: "mangala",
  opponent: BotLevel.EASY,
  clock: "none",
  sets: 1,
  leftover: Leftover.OWNER,
  hasTeams: false,
  names: ["", "", "", ""],
  group: "",
};

function seatCount({ game, hasTeams }: Terms): number {
  return game === "kos" && hasTeams ? 4 : 2;
}

/** The seats that the form has a name for. */
export function namedSeats(terms: Terms): number[] {
  return [1, 2, 3, 4].slice(0, seatCount(terms)).filter((seat) => seat % 2 === 1 || terms.opponent === "friend");
}

/** A seat without a name gets a bot. */
export function requestFor(terms: Terms): Request {
  const { game, opponent, sets, leftover, group } = terms;
  const names = terms.names.slice(0, seatCount(terms)).map((name, index) => (namedSeats(terms).includes(index + 1) ? name : ""));
  const bot = opponent === "friend" ? BotLevel.MEDIUM : opponent;
  const invited = names.flatMap((name, index) => (name && index > 0 ? [index + 1] : []));
  const hasFriends = invited.length > 0;
  const clock = CLOCKS[terms.clock];
  return {
    seats: names.map((name) => ({ occupant: name ? { case: "playerId", value: name } : { case: "bot", value: bot } })),
    setup: game === "mangala" ? { case: "mangala", value: { rules: { sets, leftover } } } : { case: "kos", value: {} },
    clock: clock && { ...clock, firstTurnGrace: seconds(hasFriends ? GRACE_SECONDS.friend : GRACE_SECONDS.bot), abortOnNoShow: true },
    presence: hasFriends ? {} : undefined,
    labels: hasFriends ? { [INVITED]: invited.join() } : {},
    allowSpectators: true,
    group,
  };
}

/** The invited players who are not here, and have yet to play. The host is never among them. */
export function openInvitations({ game, state, absent }: GameView): string[] {
  const invited = game.labels[INVITED]?.split(",").map(Number) ?? [];
  return absent.flatMap((away) => {
    const seat = invited.includes(away.seat) ? state.seats[away.seat - 1] : undefined;
    const occupant = seat?.occupant?.occupant;
    return seat?.ownTurns === 0 && occupant?.case === "playerId" ? [occupant.value] : [];
  });
}

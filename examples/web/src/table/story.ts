// Turns a game's log into what the page shows and says of each event.

import { durationMs } from "@bufbuild/protobuf/wkt";
import { Actor, type Game, type GameEvent, type Seat, Side } from "meydan-client";
import type { Frame, GameKind, Line } from "../games/kind";
import { botName, isPerson, type Names, namesOf, reasonText, sideOf, verdictText } from "../seats";
import { clockReading } from "../ui/time";
import { words } from "../words";

export interface Step {
  event: GameEvent;
  before: unknown;
  frames: Frame<unknown>[];
  after: unknown;
  lines: Line[];
  /** With it, a draw offer lapsed. */
  lapse?: string;
}

export function storyOf(kind: GameKind, game: Game, events: readonly GameEvent[]): Step[] {
  let seats: (Seat | undefined)[] = game.seats;
  let scene = events[0] && kind.opening(events[0]);
  let drawOffer = Side.UNSPECIFIED;
  return events.map((event, index) => {
    const [before, names] = [scene, namesOf(seats)];
    const frames = kind.frames(before, event, events[index + 1]);
    scene = frames.at(-1)?.scene ?? before;

    const isTimeout = event.actor === Actor.CLOCK && event.tag !== events[index - 1]?.tag;
    const isPlay = frames.length > 0 && event.seat > 0 && event.actor !== Actor.SERVICE;
    const lapse = isPlay && drawOffer && drawOffer !== sideOf(event.seat) ? words.drawLapsed(names.seat(event.seat)) : undefined;
    if (event.kind.case === "drawOffered") drawOffer = sideOf(event.seat);
    if (event.kind.case === "drawDeclined" || lapse) drawOffer = Side.UNSPECIFIED;

    const lines = [
      ...(isTimeout ? [{ text: words.timedOut(names.seat(event.seat)), isNotable: true }] : []),
      ...kind.tell(before, event, { game, names, who: makerOf(event, seats, names) }),
      ...[...tellOffBoard(event, names, game), ...(lapse ? [lapse] : [])].map((text) => ({ text, isNotable: true })),
    ];
    if (event.kind.case === "seatChanged") seats = seats.with(event.seat - 1, event.kind.value.occupant);
    return { event, before, frames, after: scene, lines, lapse };
  });
}

/** What the player should not miss in the log, until they play again. */
export function newsFor(mySeat: number, steps: Step[]): string | undefined {
  for (const { event, frames, lapse } of steps.toReversed()) {
    const isMine = event.seat === mySeat;
    if (lapse && mySeat) return lapse;
    if (isMine && event.kind.case === "seatChanged") return event.kind.value.standIn || event.actor === Actor.ARBITER ? undefined : words.youAreBack;
    if (isMine && frames.length > 0) return undefined;
  }
  return undefined;
}

function makerOf({ actor, seat }: GameEvent, seats: (Seat | undefined)[], names: Names): string {
  if (actor === Actor.CLOCK) return words.clockFor(names.seat(seat));
  if (actor === Actor.SERVICE) return words.openingFor(names.seat(seat));
  const isStandIn = actor === Actor.BOT && isPerson(seats[seat - 1]);
  return isStandIn ? words.standInFor(names.seat(seat)) : names.seat(seat);
}

function tellOffBoard({ kind, seat, actor }: GameEvent, names: Names, game: Game): string[] {
  const name = names.seat(seat);
  switch (kind.case) {
    case "drawOffered":
      return [words.offeredDraw(name)];
    case "drawDeclined":
      return [words.declinedDraw(name)];
    case "clockRestarted":
      return [words.clockRestarted];
    case "gamePaused":
      return [words.wasPaused];
    case "gameResumed":
      return [words.resumed];
    case "clockAdjusted": {
      const ms = kind.value.change ? durationMs(kind.value.change) : 0;
      const tell = ms > 0 ? words.timeGiven : words.timeTaken;
      // The service's own adjustment only books what was spent before an outage.
      return actor === Actor.ARBITER ? [tell(name, clockReading(Math.abs(ms)))] : [];
    }
    case "seatChanged":
      if (actor === Actor.ARBITER) return [words.replaced(name, namesOf([kind.value.occupant]).seat(1))];
      if (!kind.value.standIn) return [words.isBack(name)];
      return [...(actor === Actor.PLAYER ? [words.resigned(name)] : []), words.standsIn(botName(kind.value.standIn), name)];
    case "gameEnded":
      return [`${reasonText(kind.value, names)} ${verdictText(kind.value, names, game)}.`.trim()];
    default:
      return [];
  }
}

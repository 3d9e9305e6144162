import { ConnectError } from "@connectrpc/connect";
import { reasonOf } from "./api";
import { Actor, type GameEvent } from "./generated/meydan/v1/event_pb";
import { EndReason, type Game, type Outcome, Verdict } from "./generated/meydan/v1/game_pb";
import { Throw } from "./generated/meydan/v1/kos_pb";
import { SowEffect } from "./generated/meydan/v1/mangala_pb";
import { Side } from "./generated/meydan/v1/side_pb";
import { words } from "./words";

export const THROW_NAMES: Partial<Record<Throw, string>> = {
  [Throw.KOS]: "Kös",
  [Throw.IKILINC]: "İkilinç",
  [Throw.UCULUNC]: "Üçülünç",
  [Throw.AK_DORT]: "Ak Dört",
  [Throw.ALTI]: "Altı",
};

export function sideOf(seat: number): Side {
  return seat % 2 === 1 ? Side.FIRST : Side.SECOND;
}

export function otherSide(side: Side): Side {
  return side === Side.FIRST ? Side.SECOND : Side.FIRST;
}

export function seatName(game: Game, seat: number): string {
  const occupant = game.seats[seat - 1]?.occupant;
  return (occupant?.case === "bot" ? words.bots[occupant.value - 1] : occupant?.value) ?? "";
}

export function sideName(game: Game, side: Side): string {
  return game.seats.flatMap((_, index) => (sideOf(index + 1) === side ? [seatName(game, index + 1)] : [])).join(" & ");
}

export function failureText(error: unknown): string {
  const reason = reasonOf(error);
  return reason ? (words.refusals[reason] ?? ConnectError.from(error).rawMessage) : words.unreachable;
}

/** A line for the list of moves. Kinds that this client does not know have none. */
export function describe(game: Game, { kind, seat }: GameEvent): string | undefined {
  const name = seatName(game, seat);
  switch (kind.case) {
    case "pitSown":
      return words.sows(name, kind.value.pit?.number ?? 0);
    case "setEnded":
      return words.setEnded(kind.value.firstStones, kind.value.secondStones);
    case "sticksThrown":
      return words.throws(name, THROW_NAMES[kind.value.result] ?? "");
    case "erMoved":
      return words.movesEr(name, kind.value.fromHole, kind.value.toHole);
    case "rightsWaived":
      return (kind.value.forced ? words.cannotUse : words.waives)(name, kind.value.rights.join(", "));
    case "drawOffered":
      return words.offers(name);
    case "drawDeclined":
      return words.declines(name);
    case "clockRestarted":
      return words.clockRestarted;
    case "gameEnded":
      return outcomeText(game, kind.value);
    default:
      return undefined;
  }
}

/** What in these events deserves an announcement. */
export function highlights(game: Game, events: GameEvent[]): string[] {
  const all = events.flatMap((event) => {
    const { kind } = event;
    return [
      event.actor === Actor.CLOCK && kind.case !== "gameEnded" && words.clockMoved(seatName(game, event.seat)),
      kind.case === "pitSown" && kind.value.effect === SowEffect.EXTRA_TURN && !events.some(endsSet) && words.extraTurn,
      kind.case === "pitSown" && kind.value.captured > 0 && words.captures(kind.value.captured),
      kind.case === "erMoved" && kind.value.captured && words.capturesEr,
      (kind.case === "setEnded" || kind.case === "gameEnded") && kind.value.mars && words.mars,
      ["rightsWaived", "drawOffered", "drawDeclined", "clockRestarted"].includes(kind.case ?? "") && describe(game, event),
    ];
  });
  return [...new Set(all.filter((text) => typeof text === "string"))];
}

function endsSet(event: GameEvent): boolean {
  return event.kind.case === "setEnded";
}

export function outcomeText(game: Game, outcome: Outcome): string {
  const verdicts: Partial<Record<Verdict, string>> = {
    [Verdict.FIRST_WON]: words.won(sideName(game, Side.FIRST)),
    [Verdict.SECOND_WON]: words.won(sideName(game, Side.SECOND)),
    [Verdict.DRAW]: words.drawn,
  };
  const name = seatName(game, outcome.seat);
  const causes: Partial<Record<EndReason, string>> = {
    [EndReason.RESIGNED]: words.resigned(name),
    [EndReason.FORFEITED]: words.forfeited(name),
    [EndReason.NO_SHOW]: words.absent(name),
    [EndReason.ABANDONED]: words.absent(name),
    [EndReason.QUIET_TURN_LIMIT]: words.quietLimit,
  };
  return [verdicts[outcome.verdict] ?? words.noResult, causes[outcome.reason], outcome.mars && words.mars].filter(Boolean).join(" · ");
}

import { type GameSession, type GameView, Side } from "meydan-client";
import type { JSX } from "preact";
import { type Names, seatsOf, turnOf } from "../seats";
import { classes } from "../ui/buttons";
import { clockReading, useTicks } from "../ui/time";
import { words } from "../words";

const URGENT_MS = 5000;

interface Props {
  side: Side;
  isNear: boolean;
  names: Names;
  mySeat: number;
  tally: string;
  /** A review has no session, and shows no clocks. */
  live: { session?: GameSession; view: GameView };
}

/** A side's players, clocks and standing. */
export function Plate({ side, isNear, names, mySeat, tally, live: { session, view } }: Props): JSX.Element {
  return (
    <div class={classes({ plate: true, near: isNear, far: !isNear, second: side === Side.SECOND })}>
      {seatsOf(side, view.state.seats.length).map((seat) => (
        <p key={seat} class={classes({ seat: true, active: turnOf(view.state)?.seat === seat })}>
          <bdi>{names.seat(seat)}</bdi>
          {seat === mySeat && <small>{words.you}</small>}
          {seat !== mySeat && view.absent.some((away) => away.seat === seat) && <small class="away">{words.away}</small>}
          {session && !view.outcome && view.state.seats[seat - 1]?.occupant?.occupant.case === "playerId" && <Clock session={session} view={view} seat={seat} />}
        </p>
      ))}
      {tally && <p class="tally">{tally}</p>}
    </div>
  );
}

function Clock({ session, view, seat }: { session: GameSession; view: GameView; seat: number }): JSX.Element | null {
  const runningMs = turnOf(view.state)?.seat === seat ? session.timeLeftMs() : undefined;
  useTicks(runningMs !== undefined);
  const ms = runningMs ?? session.bankMs(seat);
  if (ms === undefined) return null;
  return (
    <span class={classes({ clock: true, urgent: runningMs !== undefined && ms < URGENT_MS })} role="timer">
      {clockReading(ms)}
    </span>
  );
}

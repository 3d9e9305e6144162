import { type GameSession, type GameView, Side } from "meydan-client";
import type { JSX } from "preact";
import { isPerson, type Names, seatsOf, sideOf, turnOf } from "../seats";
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
  /** By seat. */
  emotes?: Map<number, string | undefined>;
}

/** A side's players, clocks and standing. */
export function Plate({ side, isNear, names, mySeat, tally, live: { session, view }, emotes }: Props): JSX.Element {
  return (
    <div class={classes({ plate: true, near: isNear, far: !isNear, second: side === Side.SECOND })}>
      {seatsOf(side, view.state.seats.length).map((seat) => (
        <p key={seat} class={classes({ seat: true, active: turnOf(view.state)?.seat === seat })}>
          <bdi>{names.seat(seat)}</bdi>
          {seat === mySeat && <small>{words.you}</small>}
          {seat !== mySeat && view.absent.some((away) => away.seat === seat) && <small class="away">{words.away}</small>}
          {emotes && <span aria-live="polite">{emotes.get(seat) && <q>{emotes.get(seat)}</q>}</span>}
        </p>
      ))}
      <p class="tally">
        {tally}
        {session && !view.outcome && <Clock session={session} view={view} side={side} />}
      </p>
    </div>
  );
}

/** Of the side's seat that is playing, or plays next. */
function Clock({ session, view, side }: { session: GameSession; view: GameView; side: Side }): JSX.Element | null {
  const { seats } = view.state;
  const mover = turnOf(view.state)?.seat ?? 1;
  const seat = sideOf(mover) === side ? mover : (mover % seats.length) + 1;
  const runningMs = seat === mover ? session.timeLeftMs() : undefined;
  useTicks(runningMs !== undefined);
  const ms = runningMs ?? session.bankMs(seat);
  if (ms === undefined || !isPerson(seats[seat - 1]?.occupant)) return null;
  return (
    <span class={classes({ clock: true, urgent: runningMs !== undefined && ms < URGENT_MS })} role="timer">
      {clockReading(ms)}
    </span>
  );
}

import { durationMs, timestampMs } from "@bufbuild/protobuf/wkt";
import { Actor, type GameEvent, type GameView, type GetTrailResponse, TrailKind } from "meydan-client";
import type { JSX } from "preact";
import type { GameKind } from "../games/kind";
import { namesOf } from "../seats";
import { storyOf } from "../table/story";
import { classes } from "../ui/buttons";
import { language, words } from "../words";

/** These leave the mover's thinking as it was. */
const ASIDES = ["drawOffered", "drawDeclined", "clockAdjusted", "seatChanged"];

const times = new Intl.DateTimeFormat(language, { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 1, hourCycle: "h23" });

interface Row {
  ms: number;
  text: string;
  isAside: boolean;
}

/** The log and the trail in one order. */
export function Timeline({ kind, view, trail }: { kind: GameKind; view: GameView; trail: GetTrailResponse }): JSX.Element {
  const ofTrail = trail.entries.map(({ time, seat, kind }): Row => {
    const tell = words.staff.trail[TrailKind[kind] as keyof typeof TrailKind] ?? words.staff.trail.UNSPECIFIED;
    const ms = time ? timestampMs(time) : 0;
    return { ms, text: tell(nameAt(view, seat, ms)), isAside: true };
  });
  const rows = [...ofTrail, ...rowsOfLog(kind, view)].toSorted((one, other) => one.ms - other.ms);
  return (
    <section class="card timeline" aria-label={words.staff.timeline} tabIndex={0}>
      {trail.isPartial && <p class="muted">{words.staff.trailIsPartial}</p>}
      <ol>
        {rows.map(({ ms, text, isAside }, index) => (
          <li key={index}>
            <time title={new Date(ms).toLocaleString(language)}>{times.format(ms)}</time>
            <span class={classes({ aside: isAside })}>{text}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}

/** Of whoever had the seat at that time. */
function nameAt({ game, events }: GameView, seat: number, ms: number): string {
  const change = events.findLast((event) => event.kind.case === "seatChanged" && event.seat === seat && event.time && timestampMs(event.time) <= ms)?.kind;
  return namesOf([change?.case === "seatChanged" ? change.value.occupant : game.seats[seat - 1]]).seat(1);
}

function rowsOfLog(kind: GameKind, { game, events }: GameView): Row[] {
  let positionMs = 0;
  return storyOf(kind, game, events).flatMap(({ event, lines }, index) => {
    const ms = event.time ? timestampMs(event.time) : 0;
    const isAside = ASIDES.includes(event.kind.case ?? "");
    const isOwnPlay = event.actor === Actor.PLAYER && event.tag !== events[index - 1]?.tag && !isAside && event.kind.case !== "gameEnded";
    const timing = isOwnPlay ? [timingOf(event, ms - positionMs)] : [];
    if (!isAside) positionMs = ms;
    const told = index === 0 ? [words.staff.created(new Date(ms).toLocaleDateString(language))] : lines.map((line) => line.text);
    return told.length > 0 ? [{ ms, text: [...told, ...timing].join(" "), isAside: false }] : [];
  });
}

function timingOf({ lag }: GameEvent, takenMs: number): string {
  const lagMs = lag && durationMs(lag);
  const seconds = (ms: number): string => words.number(ms / 1000);
  return words.staff.timing(seconds(takenMs - (lagMs ?? 0)), lagMs === undefined ? undefined : seconds(lagMs));
}

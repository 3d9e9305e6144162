import type { JSX, TargetedMouseEvent } from "preact";
import { words } from "../words";

interface Props {
  /** The lead of the side that is `above`, after each move that had an alternative. */
  points: { index: number; lead: number }[];
  last: number;
  cursor: number;
  above: string;
  below: string;
  onPick(index: number): void;
}

/** How the lead went. The review's slider does for a keyboard what a tap does here. */
export function Chart({ points, last, cursor, above, below, onPick }: Props): JSX.Element {
  const top = Math.ceil(Math.max(1, ...points.map(({ lead }) => Math.abs(lead))));
  const outline = `M0 0${points.map(({ index, lead }) => `H${index}V${-lead}`).join("")}H${last}V0Z`;
  const pick = ({ clientX, currentTarget }: TargetedMouseEvent<HTMLElement>): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    onPick(Math.floor(((clientX - left) / width) * last));
  };
  return (
    <div class="chart" role="img" aria-label={words.aboutChart(above, below)} onClick={pick}>
      <svg viewBox={`0 ${-top} ${last} ${2 * top}`} preserveAspectRatio="none">
        <path class="lead-area" d={outline} />
        <path class="axis" d={`M0 0H${last}`} />
        <path class="cursor" d={`M${Math.min(cursor + 0.5, last)} ${-top}V${top}`} />
      </svg>
      <small>
        ▲ {words.leads(above)}
      </small>
      <small>
        ▼ {words.leads(below)}
      </small>
    </div>
  );
}

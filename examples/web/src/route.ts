import { range } from "./dom";

/** The steps that are not from a hole to the next number. */
const LOOP_JOIN = [30, 11] as const;
const CROSSINGS = [[10, 11], [40, 21], [30, 31], [20, 1]] as const;

/** A hole's column and row, from 1, with the viewer's home at the bottom. */
export function cellOf(hole: number, isTurned: boolean): [number, number] {
  const [lane, step] = [Math.floor((hole - 1) / 10), (hole - 1) % 10];
  const [column, row] = [lane % 2 === 0 ? step + 1 : 10 - step, 4 - lane];
  return isTurned ? [11 - column, 5 - row] : [column, row];
}

/** The line that ers follow, drawn under the holes, with an arrow on each step. */
export function drawRoute(isTurned: boolean): SVGElement {
  const shape = (tag: string, attributes: Record<string, string>): SVGElement => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const step = ([from, to]: readonly [number, number], kind: string): SVGElement => {
    const [[x1, y1], [x2, y2]] = [cellOf(from, isTurned), cellOf(to, isTurned)];
    const [x, y, angle] = [(x1 + x2) * 5 - 5, (y1 + y2) * 6.5 - 6.5, (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI];
    return shape("path", { class: kind, d: "M-4 0H4M-.5 -.9L.5 0L-.5 .9", transform: `translate(${x} ${y}) rotate(${angle})` });
  };
  const onward = range(39).filter((hole) => hole !== 10 && hole !== 30).map((hole) => [hole, hole + 1] as const);
  const route = shape("svg", { viewBox: "0 0 100 52", "aria-hidden": "true" });
  route.append(
    shape("rect", { class: "middle", x: "0", y: "13.5", width: "100", height: "25", rx: "3" }),
    ...[...onward, LOOP_JOIN].map((ends) => step(ends, "step")),
    ...CROSSINGS.map((ends) => step(ends, "crossing")),
  );
  return route;
}

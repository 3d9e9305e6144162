import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { classes } from "../ui/buttons";
import { words } from "../words";
import type { Step } from "./story";

/** The story so far, scrolled to its end. A screen reader speaks each new line. */
export function Log({ steps, told }: { steps: Step[]; told: number }): JSX.Element {
  const lines = useMemo(() => {
    const all = steps.slice(0, told).flatMap((step) => step.lines);
    return all.map(({ text, isNotable }, index) => (
      <li key={index} class={classes({ notable: isNotable })}>
        {text}
      </li>
    ));
  }, [steps, told]);
  return (
    <div class="log" role="log" aria-label={words.moves} tabIndex={0}>
      <ol>{lines}</ol>
    </div>
  );
}

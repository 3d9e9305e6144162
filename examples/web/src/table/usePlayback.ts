import { useEffect, useState } from "preact/hooks";
import type { Step } from "./story";

/** Any further behind, as after a while offline, it jumps to the present. */
const MOST_STEPS_BEHIND = 16;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export interface Playback {
  /** How many steps have begun. */
  told: number;
  /** Unset once it has caught up. */
  scene?: unknown;
  /** It is going to the present without showing the way. */
  isSkipping: boolean;
}

/** Plays each step that comes after the first drawing, a frame at a time. `pace` multiplies their times. */
export function usePlayback(steps: Step[], pace: number): Playback {
  const [cursor, setCursor] = useState({ step: steps.length, frame: 0 });
  const behind = steps.length - cursor.step;
  const isSkipping = behind > 0 && (reducedMotion.matches || behind > MOST_STEPS_BEHIND);
  const skipTo = isSkipping ? steps.length : undefined;
  const step = isSkipping ? undefined : steps[cursor.step];
  const frame = step?.frames[cursor.frame];
  const frameMs = step && (frame?.ms ?? 0) * pace;
  const isLastFrame = cursor.frame + 1 >= (step?.frames.length ?? 0);

  useEffect(() => {
    if (skipTo !== undefined) setCursor({ step: skipTo, frame: 0 });
    if (frameMs === undefined) return;
    const next = isLastFrame ? { step: cursor.step + 1, frame: 0 } : { ...cursor, frame: cursor.frame + 1 };
    const timer = setTimeout(() => setCursor(next), frameMs);
    return () => clearTimeout(timer);
  }, [cursor, skipTo, frameMs, isLastFrame]);

  return step ? { told: cursor.step + 1, scene: frame?.scene ?? step.after, isSkipping } : { told: steps.length, isSkipping };
}

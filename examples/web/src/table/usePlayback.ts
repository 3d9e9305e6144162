import { useEffect, useRef, useState } from "preact/hooks";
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
  skip(): void;
}

/**
 * Plays each step that comes after the first drawing, a frame at a time. `pace` multiplies their times.
 * It hurries as much as it must to catch up within `longestMs` of the latest step.
 */
export function usePlayback(steps: Step[], pace: number, longestMs: number): Playback {
  const [cursor, setCursor] = useState({ step: steps.length, frame: 0, isSkipped: false });
  // A step off the board, such as a draw offer, has no frames and interrupts nothing.
  const ahead = steps.slice(cursor.step).filter(({ frames }) => frames.length > 0);
  const step = ahead[0];
  const isSkipping = step !== undefined && (cursor.isSkipped || reducedMotion.matches || ahead.length > MOST_STEPS_BEHIND);
  const index = step ? steps.indexOf(step, cursor.step) : steps.length;
  const frames = ahead.flatMap((each) => each.frames).slice(cursor.frame);
  const [frameMs, remainingMs] = [frames[0]?.ms, frames.reduce((sum, { ms }) => sum + ms, 0)];
  const isLastFrame = cursor.frame + 1 === step?.frames.length;

  const deadline = useRef(0);
  useEffect(() => void (deadline.current = performance.now() + longestMs), [steps.length, longestMs]);
  useEffect(() => {
    if (frameMs === undefined) return;
    const moveTo = (to: number, frame: number): void => setCursor({ step: to, frame, isSkipped: false });
    const leftMs = deadline.current - performance.now();
    if (isSkipping || leftMs <= 0) return moveTo(steps.length, 0);
    const ms = frameMs * Math.min(pace, leftMs / remainingMs);
    const timer = setTimeout(() => (isLastFrame ? moveTo(index + 1, 0) : moveTo(index, cursor.frame + 1)), ms);
    return () => clearTimeout(timer);
  }, [cursor, index, steps.length, isSkipping, isLastFrame, frameMs, remainingMs, pace]);

  const skip = (): void => setCursor({ ...cursor, isSkipped: true });
  return step && !isSkipping ? { told: index + 1, scene: frames[0]?.scene, isSkipping, skip } : { told: steps.length, isSkipping, skip };
}

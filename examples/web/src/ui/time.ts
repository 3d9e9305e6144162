import { useCallback, useEffect, useState } from "preact/hooks";
import { words } from "../words";

const TICK_MS = 250;

/** Draws the component again and again, for a countdown. */
export function useTicks(isRunning: boolean): void {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (!isRunning) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), TICK_MS);
    return () => clearInterval(timer);
  }, [isRunning]);
}

/** Whether `holds` has been true for that long without a break. */
export function useHasLasted(holds: boolean, ms: number): boolean {
  const [hasLasted, setHasLasted] = useState(false);
  useEffect(() => {
    setHasLasted(false);
    if (!holds) return;
    const timer = setTimeout(() => setHasLasted(true), ms);
    return () => clearTimeout(timer);
  }, [holds, ms]);
  return holds && hasLasted;
}

/** What each seat has to show for that long, and the way to give it something. */
export function useFleeting<Value>(ms: number): [Map<number, Value>, (seat: number, value: Value) => void] {
  const [entries, setEntries] = useState<[number, Value][]>([]);
  const show = useCallback(
    (seat: number, value: Value): void => {
      const entry: [number, Value] = [seat, value];
      setEntries((last) => [...last, entry]);
      setTimeout(() => setEntries((last) => last.filter((other) => other !== entry)), ms);
    },
    [ms],
  );
  return [new Map(entries), show];
}

export function clockReading(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return words.hoursAndMinutes(Math.floor(minutes / 60), minutes % 60);
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

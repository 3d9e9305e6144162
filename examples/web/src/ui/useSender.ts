import { MeydanError, type Move, type Reason } from "meydan-client";
import { useEffect, useState } from "preact/hooks";
import { useHasLasted } from "./time";

const SLOW_MS = 800;
/** Something else came first, and the board shows it. */
const OVERTAKEN: Reason[] = ["DOUBLE_TAP", "VERSION_MISMATCH", "GAME_OVER", "GAME_PAUSED", "CLOSED"];

export interface Sender {
  isSending: boolean;
  /** It is taking long enough to say so. */
  isSlow: boolean;
  move: Move | undefined;
  /** Of the last action. */
  error: unknown;
  send(action: () => Promise<unknown>, move?: Move): void;
  /** For an action that did not wait its turn here. */
  report(failure: unknown): void;
}

/** One action at a time. The library sends it again until its outcome is known. An error lasts until `moment` changes. */
export function useSender(moment?: unknown): Sender {
  const [sending, setSending] = useState<{ move?: Move }>();
  const [error, setError] = useState<unknown>();
  useEffect(() => setError(undefined), [moment]);
  const report = (failure: unknown): void => void ((failure instanceof MeydanError && OVERTAKEN.includes(failure.reason)) || setError(failure));
  const send = (action: () => Promise<unknown>, move?: Move): void => {
    if (sending) return;
    setSending({ move });
    setError(undefined);
    action()
      .catch(report)
      .finally(() => setSending(undefined));
  };
  return { isSending: sending !== undefined, isSlow: useHasLasted(sending !== undefined, SLOW_MS), move: sending?.move, error, send, report };
}

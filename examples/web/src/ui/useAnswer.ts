import { useEffect, useLayoutEffect, useState } from "preact/hooks";

interface Asked<Answer> {
  answer?: Answer;
  error?: unknown;
}

/** Asks again whenever one of `causes` changes, and keeps the last answer until the next has come. */
export function useAnswer<Answer>(ask: (signal: AbortSignal) => Promise<Answer>, causes: unknown[]): Asked<Answer> {
  const [asked, setAsked] = useState<Asked<Answer>>({});
  useEffect(() => {
    const leaving = new AbortController();
    ask(leaving.signal).then(
      (answer) => leaving.signal.aborted || setAsked({ answer }),
      (error: unknown) => leaving.signal.aborted || setAsked({ error }),
    );
    return () => leaving.abort();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- its caller names them
  }, causes);
  return asked;
}

/** Asks again and again while the page is shown. A failure leaves the last answer beside it. */
export function usePolled<Answer>(ask: () => Promise<Answer>, everyMs: number): Asked<Answer> {
  const [asked, setAsked] = useState<Asked<Answer>>({});
  // A call can start a game, and a plain effect would go on calling for a moment after the player has left.
  useLayoutEffect(() => {
    let isAsking = false;
    let hasLeft = false;
    const poll = async (): Promise<void> => {
      if (isAsking || document.hidden) return;
      isAsking = true;
      await ask().then(
        (answer) => hasLeft || setAsked({ answer }),
        (error: unknown) => hasLeft || setAsked(({ answer }) => ({ answer, error })),
      );
      isAsking = false;
    };
    const timer = setInterval(poll, everyMs);
    void poll();
    return () => {
      hasLeft = true;
      clearInterval(timer);
    };
  }, [ask, everyMs]);
  return asked;
}

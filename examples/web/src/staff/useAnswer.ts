import { useEffect, useState } from "preact/hooks";

/** Asks again whenever one of `causes` changes, and keeps the last answer until the next has come. */
export function useAnswer<Answer>(ask: (signal: AbortSignal) => Promise<Answer>, causes: unknown[]): { answer?: Answer; error?: unknown } {
  const [asked, setAsked] = useState<{ answer?: Answer; error?: unknown }>({});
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

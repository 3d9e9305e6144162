import type { Annulment, GameSession, GameView } from "meydan-client";
import { useEffect, useState } from "preact/hooks";
import { client } from "../client";
import { seatOf } from "../seats";

interface Joined {
  session?: GameSession;
  view?: GameView;
  /** As it was on joining, since no stream carries it. */
  annulment?: Annulment;
  error?: unknown;
}

/** It plays for `player` if they have a seat, and otherwise watches. */
export function useSession(gameId: string, player: string): Joined {
  const [joined, setJoined] = useState<Joined>({});
  useEffect(() => {
    const leaving = new AbortController();
    const follow = async (): Promise<void> => {
      const { state, annulment } = await client.games.getState({ gameId }, leaving);
      const isSeated = state !== undefined && seatOf(player, state) > 0;
      const session = await client.join(gameId, isSeated ? player : "", leaving);
      if (leaving.signal.aborted) return session.close();
      leaving.signal.addEventListener("abort", () => session.close());
      for await (const { view } of session.updates()) {
        // An arbiter may seat a watcher, whose session cannot play.
        if (!isSeated && seatOf(player, view.state) > 0) {
          session.close();
          return follow();
        }
        setJoined({ session, view, annulment });
      }
    };
    follow().catch((error: unknown) => leaving.signal.aborted || setJoined({ error }));
    return () => leaving.abort();
  }, [gameId, player]);
  return joined;
}

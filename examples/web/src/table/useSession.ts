import type { Annulment, Client, GameSession, GameView } from "meydan-client";
import { useEffect, useState } from "preact/hooks";
import { learnNames } from "../names";
import { seatOf } from "../seats";

interface Joined {
  session?: GameSession;
  view?: GameView;
  /** As it was on joining, since no stream carries it. */
  annulment?: Annulment;
  error?: unknown;
}

/** It plays for `player` if they have a seat, and otherwise watches. */
export function useSession(client: Client, gameId: string, player: string): Joined {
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
        await learnNames([view]);
        if (leaving.signal.aborted) return;
        setJoined({ session, view, annulment });
      }
    };
    follow().catch((error: unknown) => leaving.signal.aborted || setJoined({ error }));
    return () => leaving.abort();
  }, [client, gameId, player]);
  return joined;
}

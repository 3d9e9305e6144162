import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { client } from "../client";
import { Button } from "../ui/buttons";
import { failureText } from "../ui/Failure";
import { complete, distinct, hasEnded, type Listed, type LiveList, newestFirst } from "../useLiveList";
import { words } from "../words";
import { GameCards } from "./GameCards";

interface Props {
  /** One of these two is empty. */
  playerId: string;
  group: string;
  live: LiveList;
}

/** The games that ended while `live` was open, and then earlier ones, a page at a time. */
export function PastGames({ playerId, group, live }: Props): JSX.Element {
  const [pageToken, setPageToken] = useState("");
  const [loaded, setLoaded] = useState<{ games: Listed[]; nextPageToken?: string; error?: unknown }>({ games: [] });
  // It asks again after a break, in which the live list misses any game that both began and ended.
  const { isReconnecting } = live;
  useEffect(() => {
    if (isReconnecting) return;
    const leaving = new AbortController();
    client.games.listGames({ playerId, group, pageToken }, leaving).then(
      ({ games, nextPageToken }) => setLoaded((last) => ({ games: [...last.games, ...complete(games).filter(hasEnded)], nextPageToken })),
      (error: unknown) => leaving.signal.aborted || setLoaded((last) => ({ ...last, error })),
    );
    return () => leaving.abort();
  }, [playerId, group, pageToken, isReconnecting]);

  const { nextPageToken, error } = loaded;
  return (
    <>
      <GameCards heading={words.pastGames} games={distinct([...live.ended, ...loaded.games]).sort(newestFirst)} player={playerId} />
      {error !== undefined && <p class="problem">{failureText(error)}</p>}
      {nextPageToken && <Button onPress={() => setPageToken(nextPageToken)}>{words.earlierGames}</Button>}
    </>
  );
}

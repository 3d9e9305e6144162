import type { ListGamesResponse } from "meydan-client";
import type { JSX } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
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

interface Loaded {
  games: Listed[];
  nextPageToken?: string;
  error?: unknown;
}

/** The games that ended while `live` was open, and then earlier ones, a page at a time. */
export function PastGames({ playerId, group, live }: Props): JSX.Element {
  const [{ games, nextPageToken, error }, setLoaded] = useState<Loaded>({ games: [] });
  const load = useCallback(
    (pageToken: string, signal?: AbortSignal): void => {
      client.games.listGames({ playerId, group, pageToken }, { signal }).then(
        (page) => setLoaded((last) => withPage(last, pageToken, page)),
        (error: unknown) => signal?.aborted || setLoaded((last) => ({ ...last, error })),
      );
    },
    [playerId, group],
  );

  const isLive = live.connection === "live";
  // It starts again after each break, in which the live list misses any game that both began and ended.
  useEffect(() => {
    const leaving = new AbortController();
    if (isLive) load("", leaving.signal);
    return () => leaving.abort();
  }, [load, isLive]);

  return (
    <>
      <GameCards heading={words.pastGames} games={distinct([...live.ended, ...games]).sort(newestFirst)} player={playerId} />
      {error !== undefined && <p class="problem">{failureText(error)}</p>}
      {nextPageToken && <Button onPress={() => load(nextPageToken)}>{words.earlierGames}</Button>}
    </>
  );
}

/** The first page replaces the list, and any other counts only if it is the next. */
function withPage(loaded: Loaded, pageToken: string, { games, nextPageToken }: ListGamesResponse): Loaded {
  const ended = complete(games).filter(hasEnded);
  if (pageToken === "") return { games: ended, nextPageToken };
  return pageToken === loaded.nextPageToken ? { games: [...loaded.games, ...ended], nextPageToken } : loaded;
}

import type { JSX } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import { client } from "../client";
import { learnNames } from "../names";
import { Button } from "../ui/buttons";
import { Problem } from "../ui/Failure";
import { complete, distinct, hasEnded, type Listed, type LiveList, newestFirst } from "../useLiveList";
import { words } from "../words";
import { GameCards } from "./GameCards";

const GAMES_AT_ONCE = 20;

interface Loaded {
  games: Listed[];
  nextPageToken?: string;
  error?: unknown;
}

interface Past extends Loaded {
  loadMore(): void;
}

/** The games that ended while `live` was open, and then earlier ones, a page at a time. One of `playerId` and `group` is empty. */
export function usePastGames(playerId: string, group: string, live: LiveList): Past {
  const [loaded, setLoaded] = useState<Loaded>({ games: [] });
  const load = useCallback(
    (pageToken: string, signal?: AbortSignal): void => {
      readEnded({ playerId, group, pageToken }, signal).then(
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

  return { ...loaded, games: distinct([...live.ended, ...loaded.games]).sort(newestFirst), loadMore: () => load(loaded.nextPageToken ?? "") };
}

export function PastGames({ past, player }: { past: Past; player: string }): JSX.Element {
  return (
    <>
      <GameCards heading={words.pastGames} games={past.games} player={player} />
      {past.games.length === 0 && past.nextPageToken === "" && <p class="muted">{words.noPastGames}</p>}
      <Problem error={past.error} />
      {past.nextPageToken && <Button onPress={past.loadMore}>{words.earlierGames}</Button>}
    </>
  );
}

/** The service lists running games too, so it reads on until it has enough that have ended. */
async function readEnded(request: { playerId: string; group: string; pageToken: string }, signal?: AbortSignal): Promise<Loaded> {
  const games: Listed[] = [];
  let { pageToken } = request;
  do {
    const page = await client.games.listGames({ ...request, pageToken, pageSize: GAMES_AT_ONCE }, { signal });
    games.push(...complete(page.games).filter(hasEnded));
    pageToken = page.nextPageToken;
  } while (pageToken && games.length < GAMES_AT_ONCE);
  await learnNames(games);
  return { games, nextPageToken: pageToken };
}

/** The first page replaces the list, and any other counts only if it is the next. */
function withPage(loaded: Loaded, pageToken: string, page: Loaded): Loaded {
  if (pageToken === "") return page;
  return pageToken === loaded.nextPageToken ? { ...page, games: [...loaded.games, ...page.games] } : loaded;
}

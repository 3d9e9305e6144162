import type { ListedGame } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { goTo } from "../address";
import { GameCards } from "../lobby/GameCards";
import { learnNames, nameOf } from "../names";
import { Button } from "../ui/buttons";
import { failureText } from "../ui/Failure";
import { Choices, OneField } from "../ui/fields";
import { complete } from "../useLiveList";
import { useAnswer } from "../ui/useAnswer";
import { words } from "../words";
import { client } from "./client";

const FILTERS = {
  all: {},
  paused: { paused: true },
  overdue: { overdue: true },
  idleForMinutes: { idleFor: { seconds: 600n } },
  idleForHour: { idleFor: { seconds: 3600n } },
  idleForDay: { idleFor: { seconds: 86_400n } },
};
const FILTER_NAMES = Object.keys(FILTERS) as (keyof typeof FILTERS)[];
const GAMES_A_PAGE = 20;

interface Page {
  games: ListedGame[];
  nextPageToken: string;
}

type Query = { pageToken: string } & ({ filter: keyof typeof FILTERS; playerId?: undefined } | { filter?: undefined; playerId: string });

/** While it is hidden it keeps its place, for the way back from a game. */
export function Search({ isHidden, refreshes }: { isHidden: boolean; refreshes: number }): JSX.Element | null {
  const [query, setQuery] = useState<Query>({ filter: "all", pageToken: "" });
  const find = async (signal: AbortSignal): Promise<Page & { query: Query }> => {
    const found = await search(query, signal);
    await learnNames(found.games);
    return { query, ...found };
  };
  const { answer, error } = useAnswer(find, [query, refreshes, isHidden]);
  if (isHidden) return null;
  const page = answer?.query === query ? answer : undefined;
  const heading = query.filter ? words.staff.filters[query.filter] : words.gamesOf(page?.games.length ? nameOf(query.playerId) : query.playerId);
  return (
    <>
      <div class="card settings">
        <OneField name="player" label={words.staff.playerId} action={words.staff.findPlayer} problemWith={problemWithId} onSubmit={(id) => setQuery({ playerId: id.trim(), pageToken: "" })} />
        <OneField name="id" label={words.staff.gameId} action={words.staff.openGame} problemWith={problemWithId} onSubmit={(id) => goTo({ page: "inspect", name: id.trim() })} />
      </div>
      <Choices legend={words.staff.runningGames} options={FILTER_NAMES} chosen={query.filter} labelOf={(name) => name && words.staff.filters[name]} onChoose={(filter = "all") => setQuery({ filter, pageToken: "" })} />
      {error !== undefined && <p class="problem">{failureText(error)}</p>}
      {page?.games.length === 0 && <p class="muted">{words.staff.nothingFound}</p>}
      {page && <GameCards heading={heading} games={complete(page.games)} player="" leadsTo="inspect" />}
      {page?.nextPageToken && <Button onPress={() => setQuery({ ...query, pageToken: page.nextPageToken })}>{words.staff.nextPage}</Button>}
    </>
  );
}

function problemWithId(typed: string): string | undefined {
  return typed.trim() ? undefined : words.staff.idMissing;
}

/** A filter's pages can be empty, so it reads on until it has enough. */
async function search({ filter, playerId, pageToken }: Query, signal: AbortSignal): Promise<Page> {
  if (!filter) return client.games.listGames({ playerId, pageToken, pageSize: GAMES_A_PAGE }, { signal });
  const games: ListedGame[] = [];
  do {
    const page = await client.operator.listRunningGames({ ...FILTERS[filter], pageToken, pageSize: GAMES_A_PAGE - games.length }, { signal });
    games.push(...page.games);
    pageToken = page.nextPageToken;
  } while (pageToken && games.length < GAMES_A_PAGE);
  return { games, nextPageToken: pageToken };
}

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/buttons";
import { Failure } from "../ui/Failure";
import { problemWithGroup } from "../ui/fields";
import { type Listed, useLiveList } from "../useLiveList";
import { words } from "../words";
import { GameCards } from "./GameCards";
import { ListStatus } from "./ListStatus";
import { PastGames, usePastGames } from "./PastGames";

const BOARDS_AT_ONCE = 60;

/** So that board 2 of a round comes before board 10. */
function byId({ game: one }: Listed, { game: other }: Listed): number {
  return one.gameId.localeCompare(other.gameId, undefined, { numeric: true });
}

/** A round's or a club's boards, live, from one stream. */
export function Group({ name, isHidden }: { name: string; isHidden: boolean }): JSX.Element | null {
  const list = useLiveList("group", name);
  const [shown, setShown] = useState(BOARDS_AT_ONCE);
  const past = usePastGames("", name, list);
  if (isHidden) return null;
  const problem = problemWithGroup(name);
  if (problem) return <p class="lead">{problem}</p>;
  if (list.error) return <Failure error={list.error} />;
  return (
    <div class="lists group">
      <h2>{words.boardsOf(name)}</h2>
      <ListStatus list={list} />
      <GameCards heading={words.inPlay(list.running.length)} games={list.running.toSorted(byId).slice(0, shown)} player="" />
      {list.running.length > shown && <Button onPress={() => setShown(shown + BOARDS_AT_ONCE)}>{words.moreBoards}</Button>}
      <PastGames past={past} player="" />
    </div>
  );
}

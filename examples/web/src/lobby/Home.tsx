import type { JSX } from "preact";
import { goTo, linkTo } from "../address";
import { remember } from "../device";
import { isTurnOf } from "../seats";
import { Failure } from "../ui/Failure";
import { OneField, problemWithGroup, problemWithName, tidyName } from "../ui/fields";
import { type Listed, type LiveList, newestFirst } from "../useLiveList";
import { words } from "../words";
import { GameCards } from "./GameCards";
import { ListStatus } from "./ListStatus";
import { PastGames } from "./PastGames";

export function Home({ player, myGames }: { player: string; myGames: LiveList }): JSX.Element {
  if (myGames.error) return <Failure error={myGames.error} />;
  const running = myGames.running.toSorted(newestFirst);
  const isWaiting = ({ state }: Listed): boolean => isTurnOf(player, state);
  return (
    <div class="lists">
      <div class="title">
        <h2>{words.gamesOf(player)}</h2>
        <a class="button primary" href={linkTo({ page: "new" })}>
          {words.newGame}
        </a>
      </div>
      <ListStatus list={myGames} />
      <GameCards heading={words.yourTurn} games={running.filter(isWaiting)} player={player} />
      <GameCards heading={words.theirTurn} games={running.filter((listed) => !isWaiting(listed))} player={player} />
      <PastGames playerId={player} group="" live={myGames} />
      <div class="card settings">
        <OneField label={words.group} action={words.watchGroup} problemWith={problemWithGroup} onSubmit={(name) => goTo({ page: "group", name: name.trim() })} />
        <OneField label={words.yourName} action={words.changeName} initial={player} problemWith={problemWithName} onSubmit={(name) => remember("player", tidyName(name))} />
      </div>
    </div>
  );
}

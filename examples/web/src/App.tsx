import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { linkTo, type Place, usePlace } from "./address";
import { useRemembered } from "./device";
import { Group } from "./lobby/Group";
import { Home } from "./lobby/Home";
import { NewGame } from "./lobby/NewGame";
import { isTurnOf } from "./seats";
import { StaffPage } from "./staff/StaffPage";
import { GamePage } from "./table/GamePage";
import { type LiveList, useLiveList } from "./useLiveList";
import { switchLanguage, words } from "./words";

export function App(): JSX.Element {
  const place = usePlace();
  const address = linkTo(place);
  const player = useRemembered("player");
  const myGames = useLiveList("player", player);
  const waiting = myGames.running.filter(({ state }) => isTurnOf(player, state));
  const waitingElsewhere = waiting.filter(({ game }) => place.page !== "game" || game.gameId !== place.name).length;

  useEffect(() => {
    document.title = waiting.length > 0 ? `(${waiting.length}) Meydan` : "Meydan";
  }, [waiting.length]);

  // As a new page would, so that a keyboard and a screen reader start from its top.
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [address]);

  return (
    <>
      <header>
        <h1>
          <a href="#">Meydan</a>
        </h1>
        {player && (
          <a class="button quiet" href="#">
            {words.myGames}
            {waitingElsewhere > 0 && (
              <b class="badge" role="img" aria-label={words.waitingForYou(waitingElsewhere)}>
                {waitingElsewhere}
              </b>
            )}
          </a>
        )}
        <button class="quiet" lang={words.otherLanguage.code} onClick={switchLanguage}>
          {words.otherLanguage.name}
        </button>
      </header>
      <main ref={main} tabIndex={-1}>
        <Page place={place} player={player} myGames={myGames} />
      </main>
    </>
  );
}

function Page({ place, player, myGames }: { place: Place; player: string; myGames: LiveList }): JSX.Element {
  switch (place.page) {
    case "home":
      return player ? <Home key={player} player={player} myGames={myGames} /> : <NewGame player="" />;
    case "new":
      return <NewGame player={player} />;
    case "group":
      return <Group key={place.name} name={place.name} />;
    case "staff":
    case "inspect":
      return <StaffPage game={place.page === "inspect" ? place : undefined} />;
    case "game":
    case "review":
      return <GamePage key={`${place.name} ${player}`} gameId={place.name} isReview={place.page === "review"} player={player} myGames={myGames} />;
  }
}

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { lastScrollOf, linkTo, type Place, usePlace } from "./address";
import { ask, type Invitation, POLL_MS } from "./club";
import { DeviceLinkPage } from "./lobby/DeviceLink";
import { Group } from "./lobby/Group";
import { Home } from "./lobby/Home";
import { InvitationPage } from "./lobby/InvitationPage";
import { NewGame } from "./lobby/NewGame";
import { Offer, waitsFor } from "./lobby/Offer";
import { QuickGame } from "./lobby/QuickGame";
import { Ratings } from "./lobby/Ratings";
import { useLateNames } from "./names";
import { needsAnswerFrom } from "./seats";
import { StaffPage } from "./staff/StaffPage";
import { GamePage } from "./table/GamePage";
import { Failure } from "./ui/Failure";
import { usePolled } from "./ui/useAnswer";
import { useLiveList } from "./useLiveList";
import { useVisitor, type Visitor } from "./useVisitor";
import { switchLanguage, words } from "./words";

const askForInvitations = (): Promise<Invitation[]> => ask("invitations", {});

export function App(): JSX.Element {
  const { visitor, error } = useVisitor();
  return visitor ? <Site visitor={visitor} /> : <main>{error !== undefined && <Failure error={error} />}</main>;
}

function Site({ visitor }: { visitor: Visitor }): JSX.Element {
  const addressed = usePlace();
  const isFirstVisit = addressed.page === "home" && !visitor.name;
  const place: Place = isFirstVisit ? { page: "new" } : addressed;
  // The form gets its own address, or giving a name would swap it for the list.
  useLayoutEffect(() => void (isFirstVisit && location.replace(linkTo({ page: "new" }))), [isFirstVisit]);
  const address = linkTo(place);
  const lateNames = useLateNames();
  const myGames = useLiveList("player", visitor.id);
  const invitations = usePolled(askForInvitations, 2 * POLL_MS).answer ?? [];
  const offers = invitations.filter((invitation) => waitsFor(visitor.id, invitation));
  const waiting = [...myGames.running.filter(({ state }) => needsAnswerFrom(visitor.id, state)).map(({ game }) => game.gameId), ...offers.map(({ id }) => id)];
  const waitingElsewhere = waiting.filter((id) => !("name" in place) || id !== place.name).length;
  const offer = offers[0] && <Offer invitation={offers[0]} player={visitor.id} />;

  useEffect(() => {
    document.title = waiting.length > 0 ? `(${waiting.length}) Meydan` : "Meydan";
  }, [waiting.length]);

  // The last list stays behind the other pages, so that the way back finds it as it was left.
  const lastList = useRef<Place>(undefined);
  const isList = ["home", "past", "group"].includes(place.page);
  const isBack = isList && lastList.current !== undefined && linkTo(lastList.current) === address;
  if (isList) lastList.current = place;
  const list = lastList.current;

  // As a new page would, so that a keyboard and a screen reader start from its top.
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, isBack ? lastScrollOf(address) : 0);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only on arriving
  }, [address]);

  return (
    <>
      <header>
        <h1>
          <a href="#">Meydan</a>
        </h1>
        {visitor.name && (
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
        {list?.page === "group" && <Group key={list.name} name={list.name} isHidden={!isList} />}
        {list && list.page !== "group" && <Home visitor={visitor} isPast={list.page === "past"} isHidden={!isList} myGames={myGames} invitations={invitations} />}
        {!isList && <Page key={["game", "review"].includes(place.page) && lateNames} place={place} visitor={visitor} offer={offer} />}
      </main>
    </>
  );
}

function Page({ place, visitor, offer }: { place: Place; visitor: Visitor; offer: JSX.Element | undefined }): JSX.Element {
  switch (place.page) {
    case "game":
    case "review":
      return <GamePage key={place.name} gameId={place.name} isReview={place.page === "review"} player={visitor.id} offer={offer} />;
    case "invitation":
      return <InvitationPage key={place.name} id={place.name} visitor={visitor} />;
    case "quick":
      return <QuickGame game={place.name === "kos" ? "kos" : "mangala"} />;
    case "ratings":
      return <Ratings />;
    case "device":
      return <DeviceLinkPage key={place.name} code={place.name} visitor={visitor} />;
    case "staff":
    case "inspect":
      return <StaffPage game={place.page === "inspect" ? place : undefined} />;
    default:
      return <NewGame visitor={visitor} />;
  }
}

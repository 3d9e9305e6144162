import type { JSX } from "preact";
import { goTo, linkTo } from "../address";
import type { Invitation } from "../club";
import { needsAnswerFrom } from "../seats";
import { Failure, Problem } from "../ui/Failure";
import { OneField, problemWithGroup, problemWithName } from "../ui/fields";
import { useSender } from "../ui/useSender";
import { type Listed, type LiveList, newestFirst } from "../useLiveList";
import type { Visitor } from "../useVisitor";
import { words } from "../words";
import { DeviceLinkButton } from "./DeviceLink";
import { GameCards } from "./GameCards";
import { ListStatus } from "./ListStatus";
import { Offer } from "./Offer";
import { PastGames, usePastGames } from "./PastGames";

interface Props {
  visitor: Visitor;
  isPast: boolean;
  isHidden: boolean;
  myGames: LiveList;
  invitations: Invitation[];
}

export function Home({ visitor, isPast, isHidden, myGames, invitations }: Props): JSX.Element | null {
  const player = visitor.id;
  const past = usePastGames(player, "", myGames);
  if (isHidden) return null;
  if (myGames.error) return <Failure error={myGames.error} />;
  const running = myGames.running.toSorted(newestFirst);
  const isWaiting = ({ state }: Listed): boolean => needsAnswerFrom(player, state);
  const tab = (page: "home" | "past" | "ratings", label: string): JSX.Element => (
    <a class="button" href={linkTo({ page })} aria-current={page === (isPast ? "past" : "home") && "page"}>
      {label}
    </a>
  );
  return (
    <div class="lists">
      <div class="title">
        <h2>{words.gamesOf(visitor.name)}</h2>
        <a class="button primary" href={linkTo({ page: "new" })}>
          {words.newGame}
        </a>
      </div>
      <nav class="row">
        {tab("home", words.inPlay(running.length))}
        {tab("past", words.pastGames)}
        {tab("ratings", words.ratings)}
      </nav>
      {invitations.map((invitation) => (
        <div key={invitation.id} class="card">
          <Offer invitation={invitation} player={player} />
        </div>
      ))}
      {isPast ? (
        <PastGames past={past} player={player} />
      ) : (
        <>
          <ListStatus list={myGames} />
          <GameCards heading={words.yourTurn} games={running.filter(isWaiting)} player={player} />
          <GameCards heading={words.theirTurn} games={running.filter((listed) => !isWaiting(listed))} player={player} />
          <Settings visitor={visitor} />
        </>
      )}
    </div>
  );
}

function Settings({ visitor }: { visitor: Visitor }): JSX.Element {
  const sender = useSender();
  const rename = (typed: string): void => sender.send(() => visitor.rename(typed));
  return (
    <div class="card settings">
      <OneField name="group" label={words.group} action={words.watchGroup} problemWith={problemWithGroup} onSubmit={(name) => goTo({ page: "group", name: name.trim() })} />
      <div>
        <OneField name="name" label={words.yourName} action={words.changeName} initial={visitor.name} problemWith={problemWithName} onSubmit={rename} />
        <Problem {...sender} />
      </div>
      <div class="narrow">
        <DeviceLinkButton />
        <p class="muted">{words.yourId(visitor.id)}</p>
      </div>
    </div>
  );
}

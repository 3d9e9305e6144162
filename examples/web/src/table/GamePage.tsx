import { type GameView, Side } from "meydan-client";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { remember } from "../device";
import { kindOf } from "../games";
import { openInvitations } from "../lobby/terms";
import { namesOf, occupants, seatOf } from "../seats";
import { ArmedButton, Button } from "../ui/buttons";
import { Failure } from "../ui/Failure";
import { useHasLasted } from "../ui/time";
import type { LiveList } from "../useLiveList";
import { words } from "../words";
import { Review } from "./Review";
import { Table } from "./Table";
import { useSession } from "./useSession";

const SLOW_JOIN_MS = 1500;

interface Props {
  gameId: string;
  isReview: boolean;
  player: string;
  myGames: LiveList;
}

export function GamePage({ gameId, isReview, player, myGames }: Props): JSX.Element {
  const { session, view, annulment, error } = useSession(gameId, player);
  const [isWatching, setIsWatching] = useState(false);
  const mySeat = view ? seatOf(player, view.state) : 0;
  const invited = !view || mySeat || isWatching ? [] : openInvitations(view);
  // Once at the table, a visitor is not asked again when someone steps out.
  const isAtTable = view !== undefined && invited.length === 0;
  useEffect(() => void (isAtTable && setIsWatching(true)), [isAtTable]);
  const isSlow = useHasLasted(!view, SLOW_JOIN_MS);
  if (error) return <Failure error={error} />;
  if (!session || !view) {
    return (
      <p class="lead" role="status">
        {isSlow ? words.stillConnecting : ""}
      </p>
    );
  }

  const kind = kindOf(view.game);
  if (!kind) return <p class="lead">{words.unknownGame}</p>;
  if (invited.length > 0) return <Invitation view={view} title={kind.title} invited={invited} player={player} onWatch={() => setIsWatching(true)} />;
  if (isReview && view.outcome) return <Review kind={kind} view={view} mySeat={mySeat} />;
  return <Table key={view.restarts} kind={kind} session={session} view={view} annulment={annulment} mySeat={mySeat} myGames={myGames} />;
}

function Invitation({ view, title, invited, player, onWatch }: { view: GameView; title: string; invited: string[]; player: string; onWatch(): void }): JSX.Element {
  const names = namesOf(occupants(view.state));
  return (
    <section class="card narrow">
      <h2>{words.invitedBy(names.seat(1), title)}</h2>
      <p>{words.pairing(names.side(Side.FIRST), names.side(Side.SECOND))}</p>
      {view.game.clock && <p class="warning">{words.clockHasStarted}</p>}
      {/* They move when a seat is taken, so then they are all armed anew. */}
      {invited.map((name) => (
        <ArmedButton key={`${name} of ${invited.join()}`} class="primary" onPress={() => remember("player", name)}>
          {words.playAs(name)}
        </ArmedButton>
      ))}
      <Button onPress={onWatch}>{words.justWatch}</Button>
      {player && <p class="muted">{words.nameWillChange(player)}</p>}
    </section>
  );
}

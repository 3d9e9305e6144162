import type { JSX } from "preact";
import { client } from "../client";
import { kindOf } from "../games";
import { seatOf } from "../seats";
import { Failure } from "../ui/Failure";
import { useHasLasted } from "../ui/time";
import { words } from "../words";
import { Review } from "./Review";
import { Table } from "./Table";
import { useSession } from "./useSession";

const SLOW_JOIN_MS = 1500;

interface Props {
  gameId: string;
  isReview: boolean;
  player: string;
  /** Of another game, such as a rematch. It is shown once this one has ended. */
  offer: JSX.Element | undefined;
}

export function GamePage({ gameId, isReview, player, offer }: Props): JSX.Element {
  const { session, view, annulment, error } = useSession(client, gameId, player);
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
  const mySeat = seatOf(player, view.state);
  if (isReview && view.outcome) return <Review kind={kind} view={view} mySeat={mySeat} offer={offer} />;
  return <Table key={view.restarts} kind={kind} session={session} view={view} annulment={annulment} mySeat={mySeat} offer={offer} />;
}

import { timestampDate } from "@bufbuild/protobuf/wkt";
import { Side } from "meydan-client";
import type { JSX } from "preact";
import { linkTo } from "../address";
import { kindOf } from "../games";
import { namesOf, needsAnswerFrom, occupants, otherSide, seatOf, sideOf, standingText } from "../seats";
import { classes } from "../ui/buttons";
import type { Listed } from "../useLiveList";
import { language, words } from "../words";

const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

interface Props {
  heading: string;
  games: Listed[];
  /** Empty where nobody's side is taken. */
  player: string;
  leadsTo?: "game" | "inspect";
}

/** Links to games, each with its board. */
export function GameCards({ heading, games, player, leadsTo = "game" }: Props): JSX.Element | null {
  if (games.length === 0) return null;
  return (
    <section aria-label={heading}>
      <h3>{heading}</h3>
      <ul class="games">
        {games.map((listed) => (
          <li key={listed.game.uid}>
            <GameCard {...listed} player={player} page={leadsTo} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function GameCard({ game, state, annulment, player, page }: Listed & { player: string; page: "game" | "inspect" }): JSX.Element {
  const kind = kindOf(game);
  const names = namesOf(occupants(state));
  const seat = seatOf(player, state);
  const viewer = seat ? sideOf(seat) : Side.FIRST;
  const isWaiting = seat > 0 && needsAnswerFrom(player, state);
  return (
    <a class={classes({ card: true, waiting: isWaiting })} href={linkTo(page === "game" ? { page, name: game.gameId } : { page, name: game.gameId, uid: game.uid })}>
      <div class="stage" aria-hidden="true">
        {kind && <kind.Board scene={kind.sceneOf(state)} viewer={viewer} names={names} />}
      </div>
      <b>{words.pairing(names.side(viewer), names.side(otherSide(viewer)))}</b>
      <span class="standing">{annulment ? words.annulled("") : standingText({ game, state }, player)}</span>
      <small>{[kind?.title, game.rated && words.rated, game.createTime && dates.format(timestampDate(game.createTime))].filter(Boolean).join(" · ")}</small>
    </a>
  );
}

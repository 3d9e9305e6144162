import type { JSX } from "preact";
import { linkTo } from "../address";
import type { Invitation } from "../club";
import { KINDS } from "../games";
import { shownName } from "../names";
import { words } from "../words";

/** Whether others are waiting for the player to accept, or to come back to the invitation. */
export function waitsFor(player: string, { seats, isLive }: Invitation): boolean {
  const mine = seats.find((seat) => seat.player?.id === player)?.player;
  if (!isLive) return mine?.hasAccepted === false;
  const isFull = seats.every((seat) => seat.player ?? seat.bot);
  return isFull && seats.some((seat) => seat.player?.isHere && seat.player !== mine);
}

/** One line about an open invitation, with the way to it. */
export function Offer({ invitation, player }: { invitation: Invitation; player: string }): JSX.Element {
  const others = invitation.seats.flatMap((seat) => (seat.player && seat.player.id !== player ? seat.player : []));
  const isAsked = invitation.seats.some((seat) => seat.player?.id === player && !seat.player.hasAccepted);
  const { title } = KINDS[invitation.game];
  let text = words.yourInvitation(title);
  if (isAsked) text = words.wantsRematch(shownName(invitation.host.name));
  else if (waitsFor(player, invitation)) text = words.isReady(shownName(others.find(({ isHere }) => isHere)?.name ?? ""), title);
  return (
    <div class="question">
      <p class="good">{text}</p>
      <a class="button" href={linkTo({ page: "invitation", name: invitation.id })}>
        {words.open}
      </a>
    </div>
  );
}

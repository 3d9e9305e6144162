import type { JSX } from "preact";
import { useCallback, useState } from "preact/hooks";
import { goWhenReady, useGoOnToGame } from "../address";
import { ask, ClubError, type Invitation, type InvitedSeat, POLL_MS } from "../club";
import { useDraft } from "../device";
import { KINDS } from "../games";
import { shownName } from "../names";
import { botName, seatsOf, SIDES } from "../seats";
import { ArmedButton, Button } from "../ui/buttons";
import { Failure, Problem } from "../ui/Failure";
import { Field, problemWithName } from "../ui/fields";
import { ShareDialog } from "../ui/ShareDialog";
import { usePolled } from "../ui/useAnswer";
import { type Sender, useSender } from "../ui/useSender";
import type { Visitor } from "../useVisitor";
import { words } from "../words";

/** Where players gather before their game exists. Looking at it is what makes a player "here". */
export function InvitationPage({ id, visitor }: { id: string; visitor: Visitor }): JSX.Element | null {
  const attend = useCallback(() => ask("attend", { id }), [id]);
  const { answer: invitation, error } = usePolled(attend, POLL_MS);
  const sender = useSender();
  const [isSharing, setIsSharing] = useState(false);
  useGoOnToGame(invitation?.status === "started" ? id : undefined);
  if (invitation?.status === "calledOff") return <Failure error={new ClubError("INVITATION_GONE")} />;
  if (!invitation) return error ? <Failure error={error} /> : null;

  const { seats, game, clock, host, isLive, isRematch } = invitation;
  const mine = seats.find(({ player }) => player?.id === visitor.id)?.player;
  const hostName = shownName(host.name);
  const wayOut = isRematch || host.id === visitor.id ? words.callOff : words.leave;
  const leave = (): void => sender.send(() => goWhenReady(ask("leave", { id }).then(() => ({ page: "home" }))));
  let heading = isRematch ? words.wantsRematch(hostName) : words.invitedBy(hostName, KINDS[game].title);
  if (mine?.hasAccepted) heading = words.waitingForPlayers;

  return (
    <section class="card narrow">
      <h2>{heading}</h2>
      <p class="muted">{[KINDS[game].title, clock && words.clocks[clock]].filter(Boolean).join(" · ")}</p>
      {mine?.hasAccepted && (
        <Button class="primary" onPress={() => setIsSharing(true)}>
          {words.invite}
        </Button>
      )}
      {mine?.hasAccepted === false && (
        <ArmedButton class="primary" onPress={() => sender.send(() => ask("accept", { id, seat: 0 }))}>
          {words.accept}
        </ArmedButton>
      )}
      {!mine && <OpenSeats invitation={invitation} visitor={visitor} sender={sender} />}
      <ul class="sides" aria-live="polite">
        {SIDES.map((side) => (
          <li key={side}>
            {seatsOf(side, seats.length).map((seat) => (
              <p key={seat}>{seatText(seats[seat - 1] ?? {}, isLive)}</p>
            ))}
          </li>
        ))}
      </ul>
      <p class="muted">{isLive ? words.startsWhenAllAreHere : words.startsWhenAllAgree}</p>
      <Problem error={sender.error ?? error} isSlow={sender.isSlow} />
      {mine && <ArmedButton onPress={leave}>{mine.hasAccepted ? wayOut : words.decline}</ArmedButton>}
      {isSharing && <ShareDialog title={words.invite} about={isRematch ? words.aboutRematchLink : words.aboutInvitationLink} place={{ page: "invitation", name: id }} onClose={() => setIsSharing(false)} />}
    </section>
  );
}

function seatText({ player, bot }: InvitedSeat, isLive: boolean): string {
  if (!player) return bot ? botName(bot) : words.openSeat;
  const name = shownName(player.name);
  if (!player.hasAccepted) return words.hasNotAnswered(name);
  return isLive && !player.isHere ? words.isAway(name) : name;
}

/** A button for each side that has an open seat. */
function OpenSeats({ invitation: { id, seats, host }, visitor, sender }: { invitation: Invitation; visitor: Visitor; sender: Sender }): JSX.Element {
  const [typed, setName] = useDraft<string | undefined>("seatName", undefined);
  const name = typed ?? visitor.suggestedName;
  const problem = problemWithName(name);
  const isOpen = (seat: number): boolean => !seats[seat - 1]?.player && !seats[seat - 1]?.bot;
  const offered = SIDES.flatMap((side) => seatsOf(side, seats.length).find(isOpen) ?? []);
  if (offered.length === 0) return <p>{words.notYourSeat}</p>;
  const take = async (seat: number): Promise<void> => {
    await visitor.rename(typed);
    await ask("accept", { id, seat });
  };
  return (
    <>
      <Field label={words.yourName} value={name} onChange={setName} problem={problem} />
      {/* They move when a side fills up, so then they are all armed anew. */}
      {offered.map((seat) => (
        <ArmedButton key={`${seat % 2} of ${offered.length}`} class="primary" isEnabled={!problem} onPress={() => sender.send(() => take(seat))}>
          {(seat % 2 === 1 ? words.playWith : words.playAgainst)(shownName(host.name))}
        </ArmedButton>
      ))}
    </>
  );
}

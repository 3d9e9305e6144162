import { durationMs, type Timestamp } from "@bufbuild/protobuf/wkt";
import type { GameSession, GameView } from "meydan-client";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { openInvitations } from "../lobby/terms";
import { botName, type Names, namesOf, occupants, sideOf, turnOf } from "../seats";
import { ArmedButton, Button } from "../ui/buttons";
import { failureText } from "../ui/Failure";
import { clockReading, useHasLasted, useTicks } from "../ui/time";
import { language, words } from "../words";
import { ShareDialog } from "./ShareDialog";
import { timeoutsInARow } from "./timeouts";
import type { Sender } from "../ui/useSender";

/** A stream that is back sooner, as when a replica is replaced, is not worth a word. */
const BLIP_MS = 800;
const LAST_WARNING_MS = 20_000;

interface Props {
  session: GameSession;
  view: GameView;
  mySeat: number;
  sender: Sender;
  /** Lesser news, which gives way to a question or a forfeit. */
  children: ComponentChildren;
}

/** What holds just now. What has buttons comes first, so that nothing else can move them. */
export function Notices({ session, view, mySeat, sender, children }: Props): JSX.Element {
  const { game, state } = view;
  const names = namesOf(occupants(state));
  const isCutOff = useHasLasted(view.connection === "reconnecting", BLIP_MS);
  const [isSharing, setIsSharing] = useState(false);
  useTicks(!view.outcome);

  const isOfferedDraw = !view.outcome && mySeat > 0 && state.drawOffer > 0 && state.drawOffer !== sideOf(mySeat);
  const absent = view.absent.filter(({ seat }) => seat !== mySeat && !state.seats[seat - 1]?.standIn);
  const isAwaited = (seat: number): boolean => mySeat > 0 && openInvitations(view).includes(names.seat(seat));
  const awaited = absent.filter(({ seat }) => isAwaited(seat));
  const forfeit = forfeitText(session, view, names, mySeat);
  const grace = graceText(view, names);
  // Screen readers are told of a countdown once, and not each second.
  const countdown = (until: Timestamp): JSX.Element => <b aria-live="off">{clockReading(session.msUntil(until))}</b>;
  const answer = (accept: boolean): void => sender.send(() => session.answerDraw(accept));

  return (
    <>
      <div class="notices" aria-live="polite">
        {isOfferedDraw && (
          <div class="question">
            <p>{words.offersDraw(names.side(state.drawOffer))}</p>
            <div class="row">
              <ArmedButton isEnabled={!sender.isSending} onPress={() => answer(true)}>
                {words.accept}
              </ArmedButton>
              <ArmedButton isEnabled={!sender.isSending} onPress={() => answer(false)}>
                {words.decline}
              </ArmedButton>
            </div>
          </div>
        )}
        {awaited.length > 0 && !isOfferedDraw && (
          <div class="question">
            <p>{words.notHereYet(new Intl.ListFormat(language).format(awaited.map(({ seat }) => names.seat(seat))))}</p>
            <Button class="primary" onPress={() => setIsSharing(true)}>
              {words.invite}
            </Button>
          </div>
        )}
        {view.maintenance && <p class="warning">{words.maintenance}</p>}
        {sender.isSlow && !view.maintenance && <p class="warning">{words.notSentYet}</p>}
        {isCutOff && !sender.isSlow && <p class="warning">{words.reconnecting}</p>}
        {sender.error !== undefined && <p class="warning">{failureText(sender.error)}</p>}
        {state.pausedUntil && (
          <p>
            {words.pauseEndsIn} {countdown(state.pausedUntil)}
          </p>
        )}
        {forfeit && <p class="warning">{forfeit}</p>}
        {absent.map(({ seat, deadline }) =>
          deadline && !view.maintenance ? (
            <p key={seat}>
              {words.awayFor(names.seat(seat))} {countdown(deadline)}
            </p>
          ) : (
            !isAwaited(seat) && <p key={seat}>{words.isAway(names.seat(seat))}</p>
          ),
        )}
        {!view.outcome && state.seats.map(({ standIn }, index) => standIn > 0 && <p key={index}>{words.standsIn(botName(standIn), names.seat(index + 1))}</p>)}
        {grace && <p>{grace}</p>}
        {!isOfferedDraw && !forfeit && children}
      </div>
      {isSharing && <ShareDialog gameId={game.gameId} onClose={() => setIsSharing(false)} />}
    </>
  );
}

function forfeitText(session: GameSession, { game, state, events, maintenance }: GameView, names: Names, mySeat: number): string | undefined {
  const [turn, limit] = [turnOf(state), game.clock?.forfeitAfter];
  if (!turn?.deadline || !limit || maintenance) return undefined;
  const count = timeoutsInARow(events, turn.seat);
  if (count + 1 < limit) return count > 0 ? words.timeoutsSoFar(names.seat(turn.seat), count, limit) : undefined;
  if (count === 0 && session.msUntil(turn.deadline) > LAST_WARNING_MS) return undefined;
  return turn.seat === mySeat ? words.yourLastChance : words.lastChance(names.seat(turn.seat));
}

function graceText({ game, state }: GameView, names: Names): string | undefined {
  const [turn, grace] = [turnOf(state), game.clock?.firstTurnGrace];
  const seat = turn && state.seats[turn.seat - 1];
  if (!turn?.deadline || !grace || !seat || seat.ownTurns + seat.timeouts + seat.standInTurns > 0) return undefined;
  return words.grace(names.seat(turn.seat), clockReading(durationMs(grace)));
}

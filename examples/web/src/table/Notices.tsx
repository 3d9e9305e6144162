import type { Timestamp } from "@bufbuild/protobuf/wkt";
import type { GameSession, GameView } from "meydan-client";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { botName, isOfferedDraw, namesOf, occupants, sideOf } from "../seats";
import { ArmedButton } from "../ui/buttons";
import { failureText } from "../ui/Failure";
import { clockReading, useFleeting, useHasLasted, useTicks } from "../ui/time";
import type { Sender } from "../ui/useSender";
import { words } from "../words";
import { graceText, hasResigned, timeoutText } from "./standing";

/** A stream that is back sooner, as when a replica is replaced, is not worth a word. */
const BLIP_MS = 800;
const RETURN_MS = 8000;

interface Props {
  session: GameSession;
  view: GameView;
  mySeat: number;
  sender: Sender;
  /** Lesser news, which gives way to a question or a timeout. */
  children: ComponentChildren;
}

/** What holds just now. What has buttons comes first, so that nothing else can move them. */
export function Notices({ session, view, mySeat, sender, children }: Props): JSX.Element {
  const { state } = view;
  const names = namesOf(occupants(state));
  const isCutOff = useHasLasted(view.connection === "reconnecting", BLIP_MS);
  const returns = useReturns(view).filter((seat) => seat !== mySeat);
  useTicks(!view.outcome);

  const isAsked = isOfferedDraw(mySeat, state);
  const absent = view.absent.filter(({ seat }) => seat !== mySeat && !state.seats[seat - 1]?.standIn);
  const timeout = timeoutText(session, view, names, mySeat);
  const grace = graceText(view, names);
  // Screen readers are told of a countdown once, and not each second.
  const countdown = (until: Timestamp): JSX.Element => <b aria-live="off">{clockReading(session.msUntil(until))}</b>;
  const answer = (accept: boolean): void => sender.send(() => session.answerDraw(accept));

  return (
    <div class="notices" aria-live="polite">
      {isAsked && (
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
      {view.maintenance && <p class="warning">{words.maintenance}</p>}
      {sender.isSlow && !view.maintenance && <p class="warning">{words.notSentYet}</p>}
      {isCutOff && !sender.isSlow && <p class="warning">{words.reconnecting}</p>}
      {sender.error !== undefined && <p class="warning">{failureText(sender.error)}</p>}
      {state.pausedUntil && (
        <p>
          {words.pauseEndsIn} {countdown(state.pausedUntil)}
        </p>
      )}
      {timeout && <p class="warning">{timeout}</p>}
      {returns.map((seat) => (
        <p key={seat} class="good">
          {words.isBack(names.seat(seat))}
        </p>
      ))}
      {absent.map(({ seat, deadline }) =>
        deadline && !view.maintenance ? (
          <p key={seat}>
            {words.awayFor(names.seat(seat))} {countdown(deadline)}
          </p>
        ) : (
          <p key={seat}>{words.isAway(names.seat(seat))}</p>
        ),
      )}
      {!view.outcome && hasResigned(view, mySeat) && <p>{words.youResigned}</p>}
      {!view.outcome && state.seats.map(({ standIn }, index) => standIn > 0 && <p key={index}>{words.standsIn(botName(standIn), names.seat(index + 1))}</p>)}
      {!isAsked && !timeout && children}
      {!view.outcome && mySeat > 0 && state.drawOffer === sideOf(mySeat) && <p>{words.yourOfferStands}</p>}
      {grace && <p>{grace}</p>}
      {!view.outcome && mySeat === 0 && <p class="muted">{words.onlyWatching}</p>}
    </div>
  );
}

/** The seats whose players have just come back. A first arrival is no news. */
function useReturns({ state, absent, outcome }: GameView): number[] {
  const [returns, show] = useFleeting<true>(RETURN_MS);
  const wasHere = useRef(new Map<number, boolean>());
  const isHere = (seat: number): boolean => !absent.some((away) => away.seat === seat);
  useEffect(() => {
    state.seats.forEach(({ ownTurns }, index) => {
      const seat = index + 1;
      if (isHere(seat) && wasHere.current.get(seat) === false) show(seat, true);
      const hasEverCome = isHere(seat) || ownTurns > 0 || wasHere.current.has(seat);
      if (hasEverCome) wasHere.current.set(seat, isHere(seat));
    });
  });
  return outcome ? [] : [...returns.keys()].filter(isHere);
}

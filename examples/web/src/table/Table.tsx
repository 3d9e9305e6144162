import { type Game, type GameSession, type GameView, Side } from "meydan-client";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { remember, useRemembered } from "../device";
import type { Controls, GameKind } from "../games/kind";
import { namesOf, occupants, otherSide, sideOf, turnOf, verdictText } from "../seats";
import { classes } from "../ui/buttons";
import { Failure, needsToken } from "../ui/Failure";
import type { LiveList } from "../useLiveList";
import { words } from "../words";
import { Actions } from "./Actions";
import { Log } from "./Log";
import { Notices } from "./Notices";
import { Plate } from "./Plate";
import { rematchOf } from "./rematch";
import { Result } from "./Result";
import { storyOf } from "./story";
import { usePlayback } from "./usePlayback";
import { useSender } from "../ui/useSender";

/** After a move the board rests for as long as a double tap takes, so that what looks playable is. */
const REST_MS = 600;
const SHORT_TURN_SECONDS = 15;
const PACES = { hurried: 0.4, usual: 0.8, teaching: 1.3 };

interface Props {
  kind: GameKind;
  session: GameSession;
  view: GameView;
  /** Zero for a spectator. */
  mySeat: number;
  myGames: LiveList;
}

export function Table({ kind, session, view, mySeat, myGames }: Props): JSX.Element {
  const { game, state, events } = view;
  const isTeaching = useRemembered(`tips:${kind.name}`) !== "off" && mySeat > 0;
  const steps = useMemo(() => storyOf(kind, game, events), [kind, game, events]);
  const playback = usePlayback(steps, paceOf(game, isTeaching));
  const hasCaughtUp = playback.scene === undefined;
  const scene = playback.scene ?? kind.sceneOf(state, steps.at(-1)?.after);
  const outcome = hasCaughtUp ? view.outcome : undefined;

  const sender = useSender();
  const [isResting, rest] = useRest();
  const turn = hasCaughtUp && !sender.isSending && !isResting ? view.myTurn : undefined;
  const play: typeof sender.send = (action, move) => {
    rest();
    sender.send(action, move);
  };
  const controls: Controls = {
    turn,
    sending: sender.move,
    move: (move) => play(() => session.move(move), move),
    throwSticks: () => play(() => session.throwSticks()),
  };
  const rematch = rematchOf(view, mySeat, myGames, sender);

  const hasLearnt = outcome !== undefined && (state.seats[mySeat - 1]?.ownTurns ?? 0) >= 5;
  useEffect(() => void (hasLearnt && remember(`tips:${kind.name}`, "off")), [hasLearnt, kind]);

  // A keyboard's focus moves on from a control that has nothing more to do.
  const table = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const isStranded = table.current?.querySelector("[aria-disabled=true]:focus-visible");
    if (turn && isStranded) table.current?.querySelector<HTMLElement>(".playable")?.focus({ preventScroll: true });
  }, [turn]);

  if (needsToken(sender.error)) return <Failure error={sender.error} />;
  const names = namesOf(occupants(state));
  const viewer = mySeat ? sideOf(mySeat) : Side.FIRST;
  const boardProps = { scene, viewer, names, controls: mySeat && !outcome ? controls : undefined };
  const plate = (side: Side): JSX.Element => <Plate side={side} isNear={side === viewer} names={names} mySeat={mySeat} tally={kind.tally(scene, side, game)} live={{ session, view }} />;

  let status = words.turnOf(names.seat(hasCaughtUp ? (turnOf(state)?.seat ?? 0) : (steps[playback.told - 1]?.event.seat ?? 0)));
  if (outcome) status = verdictText(outcome, names);
  else if (state.pausedUntil) status = words.paused;
  else if (hasCaughtUp && view.myTurn) status = words.yourTurn;

  return (
    <div ref={table} class={classes({ table: true, teaching: isTeaching, ended: outcome })} data-version={hasCaughtUp ? state.version : undefined}>
      {plate(otherSide(viewer))}
      <div class="stage">
        <kind.Board {...boardProps} />
      </div>
      {plate(viewer)}
      {kind.Tray && <kind.Tray {...boardProps} />}
      <section class="story">
        <div class="heading" role="status">
          <h2 class={classes({ mine: status === words.yourTurn })}>{status}</h2>
          {!view.outcome && <small>{kind.stage(scene, game)}</small>}
        </div>
        {outcome && <Result outcome={outcome} view={view} names={names} />}
        <Notices session={session} view={view} mySeat={mySeat} sender={sender} isRematchWaiting={rematch?.isWaiting} tip={isTeaching && turn ? kind.tip(scene, turn) : undefined} />
        <Log steps={steps} told={playback.told} />
      </section>
      <Actions kind={kind} session={session} view={view} mySeat={mySeat} sender={sender} rematch={rematch} />
    </div>
  );
}

/** The clock runs while a move is shown. */
function paceOf({ clock }: Game, isTeaching: boolean): number {
  if (clock && (clock.turnTime?.seconds ?? 0) < SHORT_TURN_SECONDS) return PACES.hurried;
  return isTeaching ? PACES.teaching : PACES.usual;
}

function useRest(): [boolean, () => void] {
  const [isResting, setIsResting] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setIsResting(false), REST_MS);
    return () => clearTimeout(timer);
  }, [isResting]);
  return [isResting, () => setIsResting(true)];
}

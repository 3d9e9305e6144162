import { Actor, type Annulment, type GameSession, type GameView, Side } from "meydan-client";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { remember, useRemembered } from "../device";
import type { Controls, GameKind } from "../games/kind";
import { namesOf, occupants, otherSide, sideOf, turnOf, verdictText } from "../seats";
import { classes } from "../ui/buttons";
import { Failure, needsToken } from "../ui/Failure";
import { DOUBLE_TAP_MS } from "../ui/taps";
import { useHasLasted } from "../ui/time";
import { useSender } from "../ui/useSender";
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

/** With less time than this for a turn, moves are shown in a hurry. */
const SHORT_TURN_SECONDS = 25;
const PACES = { hurried: 0.25, usual: 0.8, teaching: 1.3 };

interface Props {
  kind: GameKind;
  session: GameSession;
  view: GameView;
  annulment: Annulment | undefined;
  /** Zero for a spectator. */
  mySeat: number;
  myGames: LiveList;
}

export function Table({ kind, session, view, annulment, mySeat, myGames }: Props): JSX.Element {
  const { game, state, events } = view;
  const isTeaching = useRemembered(`tips:${kind.name}`) !== "off" && mySeat > 0;
  const steps = useMemo(() => storyOf(kind, game, events), [kind, game, events]);
  const playback = usePlayback(steps, paceOf(view, mySeat, isTeaching));
  const hasCaughtUp = playback.scene === undefined;
  const scene = playback.scene ?? kind.sceneOf(state, steps.at(-1)?.after);
  const outcome = hasCaughtUp ? view.outcome : undefined;

  const sender = useSender();
  const [isResting, rest] = useRest();
  // A tap that is on its way was meant for what stood there before.
  const hasBeenSeen = useHasLasted(!playback.isSkipping, DOUBLE_TAP_MS);
  const turn = hasCaughtUp && hasBeenSeen && !sender.isSending && !isResting ? view.myTurn : undefined;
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
  const rematch = outcome && mySeat > 0 ? rematchOf(view, myGames, sender) : undefined;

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

  const recap = view.outcome ? undefined : kind.recap?.(scene, viewer, names);
  const isMyTurn = hasCaughtUp && view.myTurn !== undefined;
  const playing = hasCaughtUp ? undefined : steps[playback.told - 1]?.event;
  const mover = playing?.seat || (turnOf(state)?.seat ?? 0);
  let status = words.turnOf(names.seat(mover));
  if (outcome) status = verdictText(outcome, names);
  else if (state.pausedUntil) status = words.paused;
  else if (isMyTurn) status = words.yourTurn;
  else if (mover === mySeat && (playing?.actor ?? Actor.PLAYER) === Actor.PLAYER) status = words.youPlayed;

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
          <h2 class={classes({ mine: isMyTurn })}>{status}</h2>
          {!view.outcome && <small>{kind.stage(scene, game)}</small>}
        </div>
        {outcome && <Result outcome={outcome} view={view} names={names} />}
        {annulment && <p class="warning">{words.annulled(annulment.note)}</p>}
        <Notices session={session} view={view} mySeat={mySeat} sender={sender}>
          {rematch?.isWaiting && <p class="good">{words.rematchWaiting}</p>}
          {recap && <p class="good">{recap}</p>}
          {isTeaching && turn && <p class="tip">{kind.tip(scene, turn)}</p>}
        </Notices>
        <Log steps={steps} told={playback.told} />
      </section>
      <Actions kind={kind} session={session} view={view} mySeat={mySeat} sender={sender} isOver={outcome !== undefined} rematch={rematch} />
    </div>
  );
}

/** The clock runs while a move is shown. */
function paceOf({ game, state, outcome }: GameView, mySeat: number, isTeaching: boolean): number {
  const bank = state.seats[Math.max(mySeat - 1, 0)]?.bank;
  const seconds = (game.clock?.turnTime?.seconds ?? 0n) + (bank?.seconds ?? 0n);
  if (game.clock && !outcome && seconds < SHORT_TURN_SECONDS) return PACES.hurried;
  return isTeaching ? PACES.teaching : PACES.usual;
}

/** The board rests for as long as a tap would be dropped, so that what looks playable is. */
function useRest(): [boolean, () => void] {
  const [isResting, setIsResting] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsResting(false), DOUBLE_TAP_MS);
    return () => clearTimeout(timer);
  }, [isResting]);
  return [isResting, () => setIsResting(true)];
}

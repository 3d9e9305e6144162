import { Actor, type Annulment, type GameSession, type GameView, Side } from "meydan-client";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { remember, useRemembered } from "../device";
import type { GameKind } from "../games/kind";
import { namesOf, occupants, otherSide, sideOf, turnOf, verdictText } from "../seats";
import { Button, classes } from "../ui/buttons";
import { useSender } from "../ui/useSender";
import { words } from "../words";
import { Actions } from "./Actions";
import { useEmotes } from "./emotes";
import { Log } from "./Log";
import { Notices } from "./Notices";
import { Plate } from "./Plate";
import { Result } from "./Result";
import { hasResigned } from "./standing";
import { newsFor, storyOf } from "./story";
import { useControls } from "./useControls";
import { usePlayback } from "./usePlayback";

const PACES = { usual: 0.8, teaching: 1.3 };
/** With less time than these for a turn, the player is in a hurry, or against the clock. */
const TURN_SECONDS = { hurried: 25, timed: 3600 };
/** How long after the last move its animation may go on, since the clock runs meanwhile. */
const LONGEST_ANIMATION_MS = { hurried: 600, timed: 2000, leisurely: 10_000 };

interface Props {
  kind: GameKind;
  session: GameSession;
  view: GameView;
  annulment: Annulment | undefined;
  /** Zero for a spectator. */
  mySeat: number;
  offer: JSX.Element | undefined;
}

export function Table({ kind, session, view, annulment, mySeat, offer }: Props): JSX.Element {
  const { game, state, events } = view;
  const isPlaying = mySeat > 0 && !hasResigned(view, mySeat);
  const isTeaching = useRemembered(`tips:${kind.name}`) !== "off" && mySeat > 0;
  const steps = useMemo(() => storyOf(kind, game, events), [kind, game, events]);
  const haste = hasteOf(view, mySeat);
  const playback = usePlayback(steps, isTeaching ? PACES.teaching : PACES.usual, LONGEST_ANIMATION_MS[haste]);
  const hasCaughtUp = playback.scene === undefined;
  const scene = playback.scene ?? kind.sceneOf(state, steps.at(-1)?.after);
  const outcome = hasCaughtUp ? view.outcome : undefined;
  const playing = hasCaughtUp ? undefined : steps[playback.told - 1]?.event;
  const mover = playing?.seat || (turnOf(state)?.seat ?? 0);

  const sender = useSender(state.version);
  const position = steps.findLastIndex(({ frames }) => frames.length > 0);
  const isWaiting = mover !== mySeat || turnOf(state)?.seat !== mySeat;
  // A premove would be made in the next set, which the player has yet to see.
  const isSetEnding = !hasCaughtUp && steps.slice(playback.told - 1).some(({ event }) => event.kind.case === "setEnded");
  const mayPremove = isWaiting && !isSetEnding && haste !== "leisurely" && !state.pausedUntil;
  const controls = useControls(session, view, sender, { playback, position, mayPremove });
  const { turn } = controls;
  const emotes = useEmotes(session, mySeat);

  const hasLearnt = outcome !== undefined && (state.seats[mySeat - 1]?.ownTurns ?? 0) >= 5;
  useEffect(() => void (hasLearnt && remember(`tips:${kind.name}`, "off")), [hasLearnt, kind]);

  // A keyboard's focus moves on from a control that has nothing more to do, before the next key can be pressed.
  const table = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const isStranded = table.current?.querySelector("[aria-disabled=true]:focus-visible");
    if (turn && isStranded) table.current?.querySelector<HTMLElement>(".playable")?.focus({ preventScroll: true });
  }, [turn]);

  const names = namesOf(occupants(state));
  const viewer = mySeat ? sideOf(mySeat) : Side.FIRST;
  const boardProps = { scene, viewer, names, controls: isPlaying && !outcome ? controls : undefined };
  const plate = (side: Side): JSX.Element => <Plate side={side} isNear={side === viewer} names={names} mySeat={mySeat} tally={kind.tally(scene, side, game, outcome)} live={{ session, view }} emotes={emotes} />;

  const recap = view.outcome ? undefined : kind.recap?.(scene, viewer, names);
  const news = view.outcome ? undefined : newsFor(mySeat, steps.slice(0, playback.told));
  const isMyTurn = hasCaughtUp && view.myTurn !== undefined;
  let status = words.turnOf(names.seat(mover));
  if (outcome) status = verdictText(outcome, names, game);
  else if (state.pausedUntil) status = words.paused;
  else if (isMyTurn) status = words.yourTurn;
  else if (mover === mySeat && isPlaying && (playing?.actor ?? Actor.PLAYER) === Actor.PLAYER) status = words.youPlayed;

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
        {outcome && offer}
        {outcome && <Result kind={kind} outcome={outcome} view={view} names={names} />}
        {annulment && <p class="warning">{words.annulled(annulment.note)}</p>}
        <Notices session={session} view={view} mySeat={mySeat} sender={sender}>
          {news && <p class="good">{news}</p>}
          {recap && <p class="good">{recap}</p>}
          {isTeaching && turn && <p class="tip">{kind.tip(scene, turn)}</p>}
          {controls.premove && <p class="tip">{words.aboutPremove(kind.moveText(controls.premove))}</p>}
        </Notices>
        <Log steps={steps} told={playback.told} />
      </section>
      {!hasCaughtUp && (
        <Button class="skip" onPress={playback.skip}>
          {words.skip}
        </Button>
      )}
      <Actions kind={kind} session={session} view={view} mySeat={mySeat} sender={sender} isOver={outcome !== undefined} />
    </div>
  );
}

function hasteOf({ game, state, outcome }: GameView, mySeat: number): keyof typeof LONGEST_ANIMATION_MS {
  const bank = state.seats[Math.max(mySeat - 1, 0)]?.bank;
  const seconds = (game.clock?.turnTime?.seconds ?? 0n) + (bank?.seconds ?? 0n);
  if (!game.clock || outcome || seconds >= TURN_SECONDS.timed) return "leisurely";
  return seconds < TURN_SECONDS.hurried ? "hurried" : "timed";
}

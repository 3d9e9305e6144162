import type { GameSession, GameView, Move } from "meydan-client";
import { useEffect, useState } from "preact/hooks";
import type { Controls } from "../games/kind";
import { DOUBLE_TAP_MS } from "../ui/taps";
import { useHasLasted } from "../ui/time";
import type { Sender } from "../ui/useSender";
import type { Playback } from "./usePlayback";

interface Moment {
  playback: Playback;
  /** Counts the game's positions. */
  position: number;
  mayPremove: boolean;
}

/** What the board lets the player do just now. */
export function useControls(session: GameSession, view: GameView, sender: Sender, { playback, position, mayPremove }: Moment): Controls {
  const isShown = playback.scene === undefined;
  useEffect(() => void (isShown && session.startThinking()), [session, isShown, position]);

  const [isResting, rest] = useRest();
  // A tap that is on its way was meant for what stood there before.
  const hasBeenSeen = useHasLasted(!playback.isSkipping, DOUBLE_TAP_MS);
  const isFree = !sender.isSending && !isResting;
  const play: Sender["send"] = (action, move) => {
    rest();
    sender.send(action, move);
  };

  const [premove, setPremove] = useState<Move>();
  useEffect(() => () => session.cancelPremove(), [session]);
  const choosePremove = (move: Move | undefined): void => {
    setPremove(move);
    if (!move) return session.cancelPremove();
    session
      .premove(move)
      .catch(sender.report)
      .finally(() => setPremove((last) => (last === move ? undefined : last)));
  };

  return {
    turn: isShown && hasBeenSeen && isFree && !premove ? view.myTurn : undefined,
    position,
    sending: sender.move,
    premove,
    move: (move) => play(() => session.move(move), move),
    throwSticks: () => play(() => session.throwSticks()),
    choosePremove: mayPremove && isFree ? choosePremove : undefined,
  };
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

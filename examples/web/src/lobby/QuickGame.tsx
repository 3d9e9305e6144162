import type { JSX } from "preact";
import { useCallback, useLayoutEffect } from "preact/hooks";
import { linkTo, useGoOnToGame } from "../address";
import { ask, type GameName, POLL_MS } from "../club";
import { Problem } from "../ui/Failure";
import { usePolled } from "../ui/useAnswer";
import { words } from "../words";

/** The player is in the queue for as long as this is shown. */
export function QuickGame({ game }: { game: GameName }): JSX.Element {
  const seek = useCallback(() => ask("seek", { game }), [game]);
  const { answer, error } = usePolled(seek, POLL_MS);
  useGoOnToGame(answer?.gameId);
  // A plain effect would leave the player in the queue for a moment after Cancel.
  useLayoutEffect(() => {
    // If this call is lost, the club drops the player a moment later.
    const stop = (): void => void ask("stopSeeking", {}).catch(() => {});
    const stopIfHidden = (): void => void (document.hidden && stop());
    document.addEventListener("visibilitychange", stopIfHidden);
    return () => {
      document.removeEventListener("visibilitychange", stopIfHidden);
      stop();
    };
  }, []);
  return (
    <section class="card narrow">
      <h2>{words.seeking}</h2>
      <p>{words[game].aboutRated}</p>
      <p class="muted">{words.keepPageOpen}</p>
      <Problem error={error} />
      <a class="button" href={linkTo({ page: "new" })}>
        {words.cancel}
      </a>
    </section>
  );
}

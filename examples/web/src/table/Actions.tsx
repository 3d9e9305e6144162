import type { GameSession, GameView } from "meydan-client";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { goWhenReady, linkTo } from "../address";
import { ask } from "../club";
import type { GameKind } from "../games/kind";
import { RulesDialog } from "../games/RulesDialog";
import { placeOf } from "../lobby/terms";
import { isPerson, namesOf, occupants } from "../seats";
import { Button } from "../ui/buttons";
import { Dialog } from "../ui/Dialog";
import { ShareDialog } from "../ui/ShareDialog";
import type { Sender } from "../ui/useSender";
import { words } from "../words";
import { EmoteDialog } from "./emotes";
import { hasResigned, mayAbort, resignationText } from "./standing";

interface Props {
  kind: GameKind;
  session: GameSession;
  view: GameView;
  mySeat: number;
  sender: Sender;
  /** The ending has been shown. */
  isOver: boolean;
}

/** The row under the board. What could end a game, or start one, asks first. */
export function Actions({ kind, session, view, mySeat, sender, isOver }: Props): JSX.Element {
  const { game, state } = view;
  const [open, setOpen] = useState<"rules" | "share" | "emote" | "draw" | "abort" | "resign" | "rematch">();
  const close = (): void => setOpen(undefined);
  const isPlaying = mySeat > 0 && !hasResigned(view, mySeat);
  const isRunning = isPlaying && !view.outcome;
  const canAct = isRunning && !sender.isSending;
  const wayOut = mayAbort(view, mySeat) ? "abort" : "resign";
  const consequence = resignationText(view, namesOf(occupants(state)), mySeat);
  const confirm = (label: string, action: () => Promise<unknown>): { label: string; act(): void } => ({ label, act: () => sender.send(action) });
  const rematch = (): Promise<void> => goWhenReady(ask("rematch", { gameId: game.gameId }).then(placeOf));
  // An offer made against the other side's would accept it.
  useEffect(() => setOpen((last) => (last === "draw" && state.drawOffer ? undefined : last)), [state.drawOffer]);
  return (
    <div class="actions">
      <Button onPress={() => setOpen("rules")}>{words.rules}</Button>
      <Button onPress={() => setOpen("share")}>{words.share}</Button>
      {isPlaying && !isOver && (
        <>
          {occupants(state).filter(isPerson).length > 1 && (
            <Button isEnabled={isRunning} onPress={() => setOpen("emote")}>
              {words.say}
            </Button>
          )}
          <Button isEnabled={canAct && !state.drawOffer} onPress={() => setOpen("draw")}>
            {words.draw}
          </Button>
          <Button isEnabled={canAct} onPress={() => setOpen(wayOut)}>
            {words[wayOut]}
          </Button>
        </>
      )}
      {isOver && (
        <a class="button" href={linkTo({ page: "review", name: game.gameId })}>
          {words.review}
        </a>
      )}
      {isOver && mySeat > 0 && (
        <Button class="primary" isEnabled={!sender.isSending} onPress={() => setOpen("rematch")}>
          {words.rematch}
        </Button>
      )}

      {open === "rules" && <RulesDialog kind={kind} game={game} onClose={close} />}
      {open === "share" && <ShareDialog title={words.share} about={words.aboutGameLink} place={{ page: "game", name: game.gameId }} onClose={close} />}
      {open === "emote" && isRunning && <EmoteDialog onSend={(code) => void session.sendSignal(code).catch(sender.report)} onClose={close} />}
      {open === "draw" && isRunning && <Dialog title={words.reallyOfferDraw} onClose={close} confirm={confirm(words.offerDraw, () => session.offerDraw())} />}
      {open === "abort" && isRunning && wayOut === "abort" && <Dialog title={words.reallyAbort} onClose={close} confirm={confirm(words.abort, () => session.abort())} />}
      {open === "resign" && isRunning && (
        <Dialog title={words.reallyResign} onClose={close} confirm={confirm(words.resign, () => session.resign())}>
          {consequence && <p>{consequence}</p>}
        </Dialog>
      )}
      {open === "rematch" && (
        <Dialog title={words.reallyRematch} onClose={close} confirm={confirm(words.rematch, rematch)}>
          {game.rated && <p>{words.rematchIsUnrated}</p>}
        </Dialog>
      )}
    </div>
  );
}

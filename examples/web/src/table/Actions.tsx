import type { GameSession, GameView } from "meydan-client";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { linkTo } from "../address";
import type { GameKind } from "../games/kind";
import { RulesDialog } from "../games/RulesDialog";
import { Button } from "../ui/buttons";
import { Dialog } from "../ui/Dialog";
import { words } from "../words";
import type { Rematch } from "./rematch";
import { ShareDialog } from "./ShareDialog";
import type { Sender } from "../ui/useSender";

interface Props {
  kind: GameKind;
  session: GameSession;
  view: GameView;
  mySeat: number;
  sender: Sender;
  /** The ending has been shown. */
  isOver: boolean;
  rematch: Rematch | undefined;
}

/** The row under the board. What could end a game, or start one, asks first. */
export function Actions({ kind, session, view, mySeat, sender, isOver, rematch }: Props): JSX.Element {
  const [open, setOpen] = useState<"rules" | "share" | "draw" | "resign" | "rematch">();
  const close = (): void => setOpen(undefined);
  const canAct = !view.outcome && !sender.isSending;
  // An offer made against the other side's would accept it.
  const { drawOffer } = view.state;
  useEffect(() => setOpen((last) => (last === "draw" && drawOffer ? undefined : last)), [drawOffer]);
  return (
    <div class="actions">
      <Button onPress={() => setOpen("rules")}>{words.rules}</Button>
      <Button onPress={() => setOpen("share")}>{words.share}</Button>
      {mySeat > 0 && !isOver && (
        <>
          <Button isEnabled={canAct && !drawOffer} onPress={() => setOpen("draw")}>
            {words.draw}
          </Button>
          <Button isEnabled={canAct} onPress={() => setOpen("resign")}>
            {words.resign}
          </Button>
        </>
      )}
      {isOver && (
        <a class="button" href={linkTo({ page: "review", name: view.game.gameId })}>
          {words.review}
        </a>
      )}
      {rematch && (
        <Button class="primary" isEnabled={!sender.isSending} onPress={rematch.isWaiting ? rematch.start : () => setOpen("rematch")}>
          {words.rematch}
        </Button>
      )}

      {open === "rules" && <RulesDialog kind={kind} game={view.game} onClose={close} />}
      {open === "share" && <ShareDialog gameId={view.game.gameId} onClose={close} />}
      {open === "draw" && !view.outcome && <Dialog title={words.reallyOfferDraw} onClose={close} confirm={{ label: words.offerDraw, act: () => sender.send(() => session.offerDraw()) }} />}
      {open === "resign" && !view.outcome && <Dialog title={words.reallyResign} onClose={close} confirm={{ label: words.resign, act: () => sender.send(() => session.resign()) }} />}
      {open === "rematch" && rematch && <Dialog title={words.reallyRematch} onClose={close} confirm={{ label: words.start, act: rematch.start }} />}
    </div>
  );
}

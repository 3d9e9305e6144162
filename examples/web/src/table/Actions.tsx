import type { GameSession, GameView } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "../address";
import type { GameKind } from "../games/kind";
import { RulesDialog } from "../games/RulesDialog";
import { ArmedButton, Button } from "../ui/buttons";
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
  rematch: Rematch | undefined;
}

/** The row under the board. What could end the game asks first. */
export function Actions({ kind, session, view, mySeat, sender, rematch }: Props): JSX.Element {
  const [open, setOpen] = useState<"rules" | "share" | "draw" | "resign">();
  const close = (): void => setOpen(undefined);
  const isPlaying = mySeat > 0 && !view.outcome;
  return (
    <div class="actions">
      <Button onPress={() => setOpen("rules")}>{words.rules}</Button>
      <Button onPress={() => setOpen("share")}>{words.share}</Button>
      {isPlaying && (
        <>
          <Button isEnabled={!sender.isSending && !view.state.drawOffer} onPress={() => setOpen("draw")}>
            {words.draw}
          </Button>
          <Button isEnabled={!sender.isSending} onPress={() => setOpen("resign")}>
            {words.resign}
          </Button>
        </>
      )}
      {view.outcome && (
        <a class="button" href={linkTo({ page: "review", name: view.game.gameId })}>
          {words.review}
        </a>
      )}
      {rematch && (
        <ArmedButton class="primary" isEnabled={!sender.isSending} onPress={rematch.start}>
          {words.rematch}
        </ArmedButton>
      )}

      {open === "rules" && <RulesDialog kind={kind} onClose={close} />}
      {open === "share" && <ShareDialog gameId={view.game.gameId} onClose={close} />}
      {open === "draw" && isPlaying && <Dialog title={words.reallyOfferDraw} onClose={close} confirm={{ label: words.offerDraw, act: () => sender.send(() => session.offerDraw()) }} />}
      {open === "resign" && isPlaying && <Dialog title={words.reallyResign} onClose={close} confirm={{ label: words.resign, act: () => sender.send(() => session.resign()) }} />}
    </div>
  );
}

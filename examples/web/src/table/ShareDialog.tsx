import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "../address";
import { Button } from "../ui/buttons";
import { Dialog } from "../ui/Dialog";
import { words } from "../words";

export function ShareDialog({ gameId, onClose }: { gameId: string; onClose(): void }): JSX.Element {
  const url = new URL(linkTo({ page: "game", name: gameId }), location.href).href;
  const [outcome, setOutcome] = useState("");
  const copy = (): void => {
    navigator.clipboard.writeText(url).then(
      () => setOutcome(words.copied),
      () => setOutcome(words.notCopied),
    );
  };
  return (
    <Dialog title={words.share} onClose={onClose}>
      <p class="muted">{words.aboutLink}</p>
      <input type="text" readOnly value={url} aria-label={words.link} onFocus={(focus) => focus.currentTarget.select()} />
      {isSecureContext && (
        <Button class="primary" onPress={copy}>
          {words.copy}
        </Button>
      )}
      <p role="status">{outcome}</p>
    </Dialog>
  );
}

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { linkTo, type Place } from "../address";
import { Button } from "./buttons";
import { Dialog } from "./Dialog";
import { words } from "../words";

interface Props {
  title: string;
  /** What the link lets its holder do. */
  about: string;
  place: Place;
  onClose(): void;
}

export function ShareDialog({ title, about, place, onClose }: Props): JSX.Element {
  const url = new URL(linkTo(place), location.href).href;
  const [outcome, setOutcome] = useState("");
  const copy = (): void => {
    navigator.clipboard.writeText(url).then(
      () => setOutcome(words.copied),
      () => setOutcome(words.notCopied),
    );
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <p class="muted">{about}</p>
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

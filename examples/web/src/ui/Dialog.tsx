import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { words } from "../words";
import { ArmedButton, Button } from "./buttons";

interface Props {
  title: string;
  onClose(): void;
  /** Makes it a question. */
  confirm?: { label: string; act(): void };
  children?: ComponentChildren;
}

/** It is open for as long as it is drawn. */
export function Dialog({ title, onClose, confirm, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // Closing it natively gives the focus back.
  const close = (): void => dialog.current?.close();
  const act = (): void => {
    close();
    confirm?.act();
  };
  return (
    <dialog ref={dialog} class={confirm && "asking"} aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      {children}
      <div class="row">
        <Button onPress={close}>{confirm ? words.cancel : words.close}</Button>
        {confirm && (
          <ArmedButton class="primary" onPress={act}>
            {confirm.label}
          </ArmedButton>
        )}
      </div>
    </dialog>
  );
}

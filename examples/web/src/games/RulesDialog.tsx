import type { JSX } from "preact";
import { remember, useRemembered } from "../device";
import { Dialog } from "../ui/Dialog";
import { words } from "../words";
import type { GameKind } from "./kind";

export function RulesDialog({ kind, onClose }: { kind: GameKind; onClose(): void }): JSX.Element {
  const hasTips = useRemembered(`tips:${kind.name}`) !== "off";
  return (
    <Dialog title={words.rulesOf(kind.title)} onClose={onClose}>
      <dl class="rules" tabIndex={0}>
        {words[kind.name].rules.map(([heading, text]) => (
          <div key={heading}>
            <dt>{heading}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      <label class="check">
        <input type="checkbox" checked={hasTips} onChange={() => remember(`tips:${kind.name}`, hasTips ? "off" : "on")} />
        {words.showTips}
      </label>
    </Dialog>
  );
}

import type { Game } from "meydan-client";
import type { JSX } from "preact";
import { remember, useRemembered } from "../device";
import { Dialog } from "../ui/Dialog";
import { words } from "../words";
import type { GameKind } from "./kind";

export function RulesDialog({ kind, game, onClose }: { kind: GameKind; game?: Game; onClose(): void }): JSX.Element {
  const hasTips = useRemembered(`tips:${kind.name}`) !== "off";
  const own: [string, string][] = game ? [[words.inThisGame, kind.ownRules(game).join(" ")]] : [];
  return (
    <Dialog title={words.rulesOf(kind.title)} onClose={onClose}>
      <dl class="rules" tabIndex={0}>
        {[...words[kind.name].rules, ...own].map(([heading, text]) => (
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

import type { Game } from "meydan-client";
import type { JSX } from "preact";
import { remember, useRemembered } from "../device";
import { Dialog } from "../ui/Dialog";
import { Check } from "../ui/fields";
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
      <Check label={words.showTips} isChecked={hasTips} onChange={(isOn) => remember(`tips:${kind.name}`, isOn ? "on" : "off")} />
    </Dialog>
  );
}

import { type GameView, type Outcome, Verdict } from "meydan-client";
import type { JSX } from "preact";
import type { GameKind } from "../games/kind";
import { namedScore, type Names, reasonText, winnerOf } from "../seats";
import { words } from "../words";

interface Props {
  kind: GameKind;
  outcome: Outcome;
  view: GameView;
  names: Names;
}

export function Result({ kind, outcome, view: { game, state, throws }, names }: Props): JSX.Element {
  const score = namedScore(names, [outcome.firstPoints, outcome.secondPoints], winnerOf(outcome));
  const why = [reasonText(outcome, names), ...(kind.explain?.(game, state, outcome, names) ?? [])].join(" ").trim();
  return (
    <div class="result">
      {outcome.verdict !== Verdict.VOID && <p class="score">{words.score(score)}</p>}
      {why && <p>{why}</p>}
      {throws === "verified" && <p class="good">{game.seedWasChosen ? words.throwsVerifiedButChosen : words.throwsVerified}</p>}
      {throws === "failed" && <p class="warning">{words.throwsFailed}</p>}
    </div>
  );
}

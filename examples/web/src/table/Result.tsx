import { type GameView, type Outcome, Verdict } from "meydan-client";
import type { JSX } from "preact";
import { namedScore, type Names, winnerOf } from "../seats";
import { words } from "../words";

export function Result({ outcome, view: { game, throws }, names }: { outcome: Outcome; view: GameView; names: Names }): JSX.Element {
  const score = namedScore(names, [outcome.firstPoints, outcome.secondPoints], winnerOf(outcome));
  return (
    <div class="result">
      {outcome.verdict !== Verdict.VOID && <p class="score">{words.score(score)}</p>}
      {throws === "verified" && <p class="good">{game.seedWasChosen ? words.throwsVerifiedButChosen : words.throwsVerified}</p>}
      {throws === "failed" && <p class="warning">{words.throwsFailed}</p>}
    </div>
  );
}

import { EndReason, type Game, type GameState, Leftover, type MangalaRules, type MangalaSet, type Outcome, type PitSown, Side, SowEffect, Verdict } from "meydan-client";
import { namedScore, type Names, otherSide, setCount, SIDES, winnerOf } from "../../seats";
import { words } from "../../words";
import type { GameKind, Line, Voice } from "../kind";
import { Board } from "./Board";
import { frames, opening, type Scene, sceneOf, stonesAt, STORE } from "./scene";

const say = words.mangala;

export const mangala: GameKind<Scene> = {
  name: "mangala",
  title: "Mangala",
  sceneOf,
  opening,
  frames,
  Board,
  tell(before, { kind }, voice) {
    if (kind.case === "pitSown") return tellSowing(kind.value, voice);
    return kind.case === "setEnded" ? tellEndOfSet(before, kind.value, voice) : [];
  },
  isMove: ({ kind }) => kind.case === "pitSown",
  moveText: ({ kind }) => (kind.case === "mangala" ? say.pit(kind.value.pit) : ""),
  smallestLoss: 1,
  explain,
  tally({ sets }, side, game, outcome) {
    if (setCount(game) === 1) return "";
    // The outcome also counts a set that was not finished.
    const finalPoints = side === Side.FIRST ? outcome?.firstPoints : outcome?.secondPoints;
    return words.points(finalPoints ?? sets.reduce((sum, set) => sum + pointsOf(set, side), 0));
  },
  stage: ({ sets }, game) => (setCount(game) > 1 ? say.setOf(sets.length + 1, setCount(game)) : ""),
  recap(scene, viewer, names) {
    const set = scene.sets.at(-1);
    if (!set || stonesAt(scene, viewer, STORE) > 0) return undefined;
    return set.lostOnTime ? say.wonOnTime(names.side(set.winner)) : say.lastSet(setText(set, names));
  },
  ownRules(game) {
    const rules = rulesOf(game);
    return [rules?.leftover === Leftover.EMPTY_SIDE ? say.ruleToEmptySide : say.ruleToOwner, say.ruleOfMars(rules?.marsThreshold ?? 0)];
  },
  tip(scene, { legalMoves }) {
    if (legalMoves.some((legal) => legal.captures)) return say.captureTip;
    return scene.played === undefined || SIDES.some((side) => stonesAt(scene, side, STORE) === 0) ? say.sowingTip : say.storeTip;
  },
};

function rulesOf({ setup }: Game): MangalaRules | undefined {
  return setup.case === "mangala" ? setup.value.rules : undefined;
}

/** The sets that were played, and why that was all. */
function explain(game: Game, state: GameState, outcome: Outcome, names: Names): string[] {
  if (setCount(game) === 1 || outcome.verdict === Verdict.VOID) return [];
  const { sets } = sceneOf(state);
  const lines = sets.map((set, index) => say.set(index + 1, setText(set, names)));
  const winner = winnerOf(outcome);
  if (!winner || sets.length === setCount(game)) return lines;
  if (outcome.reason === EndReason.PLAYED_OUT) return [...lines, say.setsNotPlayed(setCount(game) - sets.length, names.side(otherSide(winner)))];
  const isByDefault = outcome.seat > 0;
  return [...(isByDefault ? [say.losesMatch(names.side(otherSide(winner)))] : []), ...lines, say.set(sets.length + 1, say.awarded(names.side(winner)))];
}

function setText(set: MangalaSet, names: Names): string {
  if (set.lostOnTime) return say.wonOnTime(names.side(set.winner));
  return say.setScore(namedScore(names, [set.firstStones, set.secondStones], set.winner), set.mars);
}

function pointsOf({ winner, mars }: MangalaSet, side: Side): number {
  if (winner === Side.UNSPECIFIED) return 0.5;
  if (winner !== side) return 0;
  return mars ? 2 : 1;
}

function tellSowing({ pit, effect, captured, capturedFrom }: PitSown, { who }: Voice): Line[] {
  const takenPit = capturedFrom[0]?.number ?? 0;
  const effects: Partial<Record<SowEffect, string>> = {
    [SowEffect.EXTRA_TURN]: say.extraTurn,
    [SowEffect.EVEN_CAPTURE]: say.evenCapture(captured, takenPit),
    [SowEffect.OPPOSITE_CAPTURE]: say.oppositeCapture(captured, takenPit),
  };
  return [{ text: `${say.sowed(who, pit?.number ?? 0)} ${effects[effect] ?? ""}`.trim(), isNotable: effect in effects }];
}

function tellEndOfSet(before: Scene, set: MangalaSet, { game, names }: Voice): Line[] {
  if (set.lostOnTime) return [{ text: say.wonOnTime(names.side(set.winner)), isNotable: true }];
  const rules = rulesOf(game);
  const stores: [number, number] = [set.firstStones, set.secondStones];
  const leftovers = SIDES.flatMap((side, index) => {
    const gained = (stores[index] ?? 0) - stonesAt(before, side, STORE);
    const tell = rules?.leftover === Leftover.EMPTY_SIDE ? say.leftoversToEmptySide : say.leftoversToOwner;
    return gained > 0 ? [tell(names.side(side), gained)] : [];
  });
  const texts = [[say.rowEmpty, ...leftovers].join(" "), say.stones(namedScore(names, stores, set.winner))];
  if (set.mars) texts.push(say.mars(rules?.marsThreshold ?? 0));
  return texts.map((text) => ({ text, isNotable: true }));
}

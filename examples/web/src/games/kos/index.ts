import { words } from "../../words";
import type { GameKind } from "../kind";
import { Board } from "./Board";
import { frames, opening, type Scene, sceneOf } from "./scene";
import { throwName, Tray } from "./Tray";

const say = words.kos;

export const kos: GameKind<Scene> = {
  name: "kos",
  title: "Kös",
  sceneOf,
  opening,
  frames,
  Board,
  Tray,
  tell(before, { kind, seat }, { who }) {
    switch (kind.case) {
      case "sticksThrown":
        return [{ text: say.threw(who, throwName(kind.value.result), kind.value.extraThrow) }];
      case "erMoved": {
        const { fromHole, toHole, jumped, captured } = kind.value;
        const parts = [say.moved(who, fromHole, toHole), jumped && say.jumped, captured && say.captured];
        return [{ text: parts.filter(Boolean).join(" "), isNotable: jumped || captured }];
      }
      case "rightsWaived": {
        const rights = kind.value.rights.join(", ");
        if (!kind.value.forced) return [{ text: say.waived(who, rights) }];
        return [{ text: before.qualifiedSeats.includes(seat) ? say.noMoveFor(rights) : say.needsKos }];
      }
      default:
        return [];
    }
  },
  isMove: ({ kind }) => kind.case === "erMoved" || (kind.case === "rightsWaived" && !kind.value.forced),
  moveText: ({ kind }) => (kind.case === "kos" ? `${kind.value.fromHole} → ${kind.value.toHole}` : say.waiving),
  smallestLoss: 0.1,
  tally: ({ ers, moving }, side) => say.ers([...ers, moving].filter((er) => er?.side === side).length),
  stage: () => "",
  ownRules({ setup }) {
    if (setup.case !== "kos" || !setup.value.rules) return [];
    const { rules } = setup.value;
    const chosen = (["mustMove", "mustRaid", "enemiesBlock"] as const).filter((rule) => rules[rule]);
    return [...chosen.map((rule) => say.tableRules[rule]), say.ruleOfDraw(rules.quietTurnLimit)];
  },
  tip({ qualifiedSeats }, { seat, mustThrow, legalMoves }) {
    if (mustThrow) return qualifiedSeats.includes(seat) ? say.throwTip : say.firstKosTip;
    return legalMoves.some((legal) => legal.captures) ? say.captureTip : say.moveTip;
  },
};

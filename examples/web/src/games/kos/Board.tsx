import { type Er, type KosMove, type LegalMove, type Move, Side } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { classes } from "../../ui/buttons";
import { words } from "../../words";
import type { BoardProps } from "../kind";
import { cellOf, exitsOf, HOLES, homeOf } from "./route";
import type { Scene } from "./scene";

const say = words.kos;

function erMove(move: Move | undefined): KosMove | undefined {
  return move?.kind.case === "kos" ? move.kind.value : undefined;
}

function endsOf(move: Pick<KosMove, "fromHole" | "toHole"> | undefined): number[] {
  return move ? [move.fromHole, move.toHole] : [];
}

export function Board({ scene, viewer, names, controls, next, better }: BoardProps<Scene>): JSX.Element {
  // A choice holds only for the position in which it was made.
  const [choice, setChoice] = useState<{ hole: number; position: number }>();
  const chosen = controls?.turn && choice?.position === controls.position ? choice.hole : undefined;
  const movesFrom = (hole: number | undefined): LegalMove[] => controls?.turn?.legalMoves.filter(({ move }) => hole && erMove(move)?.fromHole === hole) ?? [];
  const trail = next ? endsOf(next.kind.case === "erMoved" ? next.kind.value : undefined) : scene.trail;

  const drawHole = (hole: number): JSX.Element => {
    const er = scene.ers.find((each) => each.hole === hole);
    const target = movesFrom(chosen).find(({ move }) => erMove(move)?.toHole === hole);
    const marks = {
      playable: movesFrom(hole).length > 0,
      captures: target?.captures || movesFrom(hole).some((legal) => legal.captures),
      chosen: hole === chosen,
      target,
      played: trail.includes(hole),
      better: endsOf(erMove(better)).includes(hole),
      sending: endsOf(erMove(controls?.sending)).includes(hole),
    };
    const [column, row] = cellOf(hole, viewer);
    const about = [er && names.side(er.side), er?.horned && say.horned, er?.returned && say.returned, target && say.moveHere(target.steps), marks.captures && words.captures];
    const attributes = {
      class: classes({ hole: true, middle: !homeOf(hole), ...marks }),
      style: { "--column": column, "--row": row },
      "aria-label": [say.hole(hole), ...about, marks.better && words.better].filter(Boolean).join(", "),
    };
    const contents = (
      <>
        <Arrows hole={hole} viewer={viewer} />
        <span class="hollow">{er ? <Piece er={er} hole={hole} /> : hole}</span>
        {scene.moving?.hole === hole && <Piece er={scene.moving} isMoving />}
      </>
    );
    if (!controls) {
      return (
        <div key={hole} {...attributes} role="img">
          {contents}
        </div>
      );
    }
    const isEnabled = marks.playable || target !== undefined;
    // A second tap leaves an er chosen, since it may be half of a double tap.
    const press = (): void => (target ? controls.move(target.move) : setChoice(marks.playable ? { hole, position: controls.position } : undefined));
    return (
      <button
        key={hole}
        {...attributes}
        type="button"
        tabIndex={isEnabled ? 0 : -1}
        aria-disabled={!isEnabled}
        aria-pressed={marks.playable ? marks.chosen : undefined}
        data-commits={target && true}
        onClick={press}
      >
        {contents}
      </button>
    );
  };

  return (
    <div class="board kos" role="group" aria-label={words.board} onKeyDown={({ key }) => key === "Escape" && setChoice(undefined)}>
      {HOLES.map(drawHole)}
    </div>
  );
}

function Piece({ er: { side, horned, returned }, hole, isMoving }: { er: Er; hole?: number; isMoving?: boolean }): JSX.Element {
  return <span class={classes({ er: true, second: side === Side.SECOND, horned, returned, moving: isMoving })}>{hole}</span>;
}

function Arrows({ hole, viewer }: { hole: number; viewer: Side }): JSX.Element {
  const [column, row] = cellOf(hole, viewer);
  return (
    <>
      {exitsOf(hole).map(({ to, isCrossing }) => {
        const [toColumn, toRow] = cellOf(to, viewer);
        const [dx, dy] = [toColumn - column, toRow - row];
        return <i key={to} class={classes({ arrow: true, crossing: isCrossing })} style={{ "--dx": dx, "--dy": dy, "--angle": `${Math.atan2(dy, dx)}rad` }} />;
      })}
    </>
  );
}

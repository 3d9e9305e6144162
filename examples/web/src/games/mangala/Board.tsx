import { create } from "@bufbuild/protobuf";
import { type LegalMove, type Move, MoveSchema, type Side } from "meydan-client";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { otherSide, sideOf } from "../../seats";
import { classes } from "../../ui/buttons";
import { words } from "../../words";
import type { BoardProps } from "../kind";
import { PITS, placeOf, type Scene, stonesAt, STORE } from "./scene";

const say = words.mangala;
/** The turn between the seeds of a sunflower, which packs any number evenly. */
const GOLDEN_ANGLE = 2.39996;

function pitOf(move: Move | undefined): number | undefined {
  return move?.kind.case === "mangala" ? move.kind.value.pit : undefined;
}

export function Board(props: BoardProps<Scene>): JSX.Element {
  const { viewer, controls } = props;
  const board = useRef<HTMLDivElement>(null);
  const isInteractive = controls !== undefined;
  useEffect(() => {
    if (!isInteractive) return;
    const sowByKey = (key: KeyboardEvent): void => {
      const isPlain = !(key.ctrlKey || key.altKey || key.metaKey || key.repeat || document.querySelector("dialog[open]"));
      if (isPlain) board.current?.querySelectorAll("button")[Number(key.key) - 1]?.click();
    };
    addEventListener("keydown", sowByKey);
    return () => removeEventListener("keydown", sowByKey);
  }, [isInteractive]);

  return (
    <div ref={board} class="board mangala" role="group" aria-label={words.board}>
      {[viewer, otherSide(viewer)].flatMap((side) => [...PITS, STORE].map((number) => <Place key={placeOf({ side, number })} {...props} side={side} number={number} />))}
    </div>
  );
}

function Place({ scene, viewer, names, controls, next, better, side, number }: BoardProps<Scene> & { side: Side; number: number }): JSX.Element {
  const place = placeOf({ side, number });
  const stones = stonesAt(scene, side, number);
  const [isNear, isStore] = [side === viewer, number === STORE];
  const legal: LegalMove | undefined = isNear ? controls?.turn?.legalMoves.find(({ move }) => pitOf(move) === number) : undefined;
  const nextPit = next?.kind.case === "pitSown" ? next.kind.value.pit : undefined;
  const marks = {
    played: place === (next ? nextPit && placeOf(nextPit) : scene.played),
    taken: !next && scene.taken.includes(place),
    better: next !== undefined && sideOf(next.seat) === side && pitOf(better) === number,
    captures: legal?.captures,
    sending: isNear && pitOf(controls?.sending) === number,
    premove: isNear && pitOf(controls?.premove) === number,
  };
  const description = isStore ? say.storeLabel(names.side(side), stones) : say.pitLabel(names.side(side), number, stones);
  const label = [description, marks.captures && words.captures, marks.played && words.played, marks.better && words.better, marks.premove && words.premove].filter(Boolean).join(", ");
  const attributes = {
    class: classes({ place: true, store: isStore, pit: !isStore, near: isNear, far: !isNear, playable: legal, handed: scene.hand?.place === place, ...marks }),
    style: { "--column": isNear ? number : STORE - number },
    "aria-label": label,
  };
  const contents = (
    <>
      {!isStore && <small>{number} </small>}
      <span class="bowl">
        {Array.from({ length: stones }, (_, index) => (
          <i key={index} style={stoneStyle(index, stones, place)} />
        ))}
        {scene.hand?.place === place && scene.hand.stones > 0 && <b class="hand" data-stones={scene.hand.stones} />}
      </span>
      <span class="count">{stones}</span>
    </>
  );
  if (!controls || !isNear || isStore) {
    return (
      <div {...attributes} role="img">
        {contents}
      </div>
    );
  }
  // An empty pit can be chosen ahead, since the opponent may sow into it.
  const press = (): void => {
    if (legal) controls.move(legal.move);
    else controls.choosePremove?.(marks.premove ? undefined : create(MoveSchema, { kind: { case: "mangala", value: { pit: number } } }));
  };
  return (
    <button {...attributes} type="button" data-commits aria-disabled={!legal && !controls.choosePremove} onClick={press}>
      {contents}
    </button>
  );
}

function stoneStyle(index: number, count: number, place: number): Record<string, string> {
  const reach = 36 * Math.sqrt((index + 0.5) / Math.max(count, 7));
  const angle = index * GOLDEN_ANGLE + place;
  return { left: `${50 + reach * Math.cos(angle)}%`, top: `${50 + reach * Math.sin(angle)}%` };
}

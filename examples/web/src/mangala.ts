import type { Board, Controls } from "./board";
import { box, element, range, setClasses, sleep } from "./dom";
import type { GameEvent } from "./generated/meydan/v1/event_pb";
import type { Game, Move, Turn } from "./generated/meydan/v1/game_pb";
import type { Pit } from "./generated/meydan/v1/mangala_pb";
import { Side } from "./generated/meydan/v1/side_pb";
import { otherSide, sideName } from "./narrate";
import type { Update } from "./session";
import { words } from "./words";

const STORE = 7;
const LONGEST_SOWING_MS = 1000;
const DROP_MS = 170;
const GOLDEN_ANGLE = 2.39996;

/** A pit or a store: its stones, with their number beneath. */
class Place {
  readonly root: HTMLElement;
  stones = 0;
  move?: Move;
  private readonly bowl = element("span", { className: "bowl" });
  private readonly count = element("span", { className: "count" });

  constructor(
    readonly side: Side,
    readonly number: number,
    isPlayable: boolean,
  ) {
    this.root = isPlayable ? element("button", { type: "button" }) : element("div", { role: "img" });
    this.root.className = number === STORE ? "place store" : "place pit";
    this.root.append(this.bowl, this.count);
  }

  is(pit: Pit | undefined): boolean {
    return pit?.side === this.side && pit.number === this.number;
  }

  /** Stones lie on a spiral, which packs tighter as it fills. */
  setStones(stones: number): void {
    this.stones = Math.max(stones, 0);
    this.count.textContent = String(this.stones);
    while (this.bowl.children.length > this.stones) this.bowl.lastChild?.remove();
    while (this.bowl.children.length < this.stones) this.bowl.append(element("i"));
    const spacing = 33 / Math.sqrt(Math.max(this.stones, this.number === STORE ? 16 : 6));
    this.bowl.querySelectorAll("i").forEach((stone, index) => {
      const [radius, angle] = [spacing * Math.sqrt(index + 0.4), index * GOLDEN_ANGLE + this.number * this.side];
      stone.style.left = `${50 + radius * Math.cos(angle)}%`;
      stone.style.top = `${50 + radius * Math.sin(angle)}%`;
    });
  }
}

export class MangalaBoard implements Board {
  readonly root = box("board mangala");
  readonly tray = box("legend", element("span", { className: "played" }, words.lastPlayed), element("span", { className: "emptied" }, words.lastEmptied));
  private readonly places: Place[];

  /** The viewer's pits are the bottom row, with their store on the right. */
  constructor(
    private readonly game: Game,
    viewer: Side,
    controls: Controls,
    signal: AbortSignal,
  ) {
    this.places = [otherSide(viewer), viewer].flatMap((side) =>
      range(STORE).map((number) => {
        const isOwn = side === viewer;
        const place = new Place(side, number, isOwn && number !== STORE);
        place.root.style.gridColumn = String(isOwn ? number + 1 : 8 - number);
        place.root.style.gridRow = number === STORE ? "1 / 3" : isOwn ? "2" : "1";
        place.root.onclick = () => place.move && controls.move(place.move);
        return place;
      }),
    );
    this.root.append(...this.places.map((place) => place.root));
    const playByDigit = (key: KeyboardEvent): void => {
      if (key.target instanceof HTMLInputElement || key.ctrlKey || key.metaKey || key.altKey) return;
      this.places.find((place) => place.move && String(place.number) === key.key)?.root.click();
    };
    addEventListener("keydown", playByDigit, { signal });
  }

  show({ state }: Update, turn: Turn | undefined): void {
    if (state.board.case !== "mangala") return;
    const { position, lastPlayed, lastEmptied } = state.board.value;
    for (const place of this.places) {
      const row = place.side === Side.FIRST ? position?.first : position?.second;
      place.setStones((place.number === STORE ? row?.store : row?.pits[place.number - 1]) ?? 0);
      const moves = turn?.side === place.side ? turn.legalMoves.map((legal) => legal.move) : [];
      place.move = moves.find((move) => move?.kind.case === "mangala" && move.kind.value.pit === place.number);
      const [played, emptied] = [place.is(lastPlayed), place.is(lastEmptied)];
      setClasses(place.root, { playable: Boolean(place.move), played, emptied });

      const owner = sideName(this.game, place.side);
      const contents = place.number === STORE ? words.store(owner, place.stones) : words.pit(owner, place.number, place.stones);
      place.root.ariaLabel = [contents, played && words.lastPlayed, emptied && words.lastEmptied].filter(Boolean).join(", ");
      // A disabled button would lose the keyboard's focus.
      if (place.root instanceof HTMLButtonElement) place.root.ariaDisabled = String(!place.move);
    }
  }

  async animate({ kind }: GameEvent): Promise<void> {
    if (kind.case !== "pitSown") return;
    const { pit, drops, capturedFrom } = kind.value;
    const find = (at: Pit | undefined): Place | undefined => this.places.find((place) => place.is(at));
    const source = find(pit);
    for (const place of this.places) setClasses(place.root, { played: place === source, emptied: false });
    for (const target of drops.map(find)) {
      source?.setStones(source.stones - 1);
      target?.setStones(target.stones + 1);
      await sleep(Math.min(DROP_MS, LONGEST_SOWING_MS / drops.length));
    }
    for (const taken of capturedFrom.map(find)) taken?.root.classList.add("emptied");
    if (capturedFrom.length > 0) await sleep(2 * DROP_MS);
  }
}

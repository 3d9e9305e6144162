import type { Board, Controls } from "./board";
import { box, button, element, range, setClasses, sleep } from "./dom";
import type { GameEvent } from "./generated/meydan/v1/event_pb";
import type { Game, LegalMove, Turn } from "./generated/meydan/v1/game_pb";
import type { Er, KosMove, SticksThrown, Throw } from "./generated/meydan/v1/kos_pb";
import { Side } from "./generated/meydan/v1/side_pb";
import { sideName, THROW_NAMES } from "./narrate";
import { cellOf, drawRoute } from "./route";
import type { Update } from "./session";
import { words } from "./words";

const STEP_MS = 110;
const THROW_MS = 350;

function erMove({ move }: LegalMove): KosMove | undefined {
  return move?.kind.case === "kos" ? move.kind.value : undefined;
}

function drawEr({ side, horned, returned }: Pick<Er, "side" | "horned" | "returned">): HTMLElement {
  const piece = element("span", { className: "er" });
  setClasses(piece, { second: side === Side.SECOND, horned, returned });
  return piece;
}

function drawThrow({ open, result }: SticksThrown): HTMLElement {
  const sticks = open.map((isOpen) => element("i", { className: isOpen ? "open" : "" }));
  const label = { className: "sticks", role: "img", ariaLabel: words.sticksOpen(open.filter(Boolean).length) };
  return box("throw", element("span", label, ...sticks), `${THROW_NAMES[result] ?? ""} · ${result}`);
}

export class KosBoard implements Board {
  readonly root: HTMLElement;
  readonly tray: HTMLElement;
  private readonly holes: HTMLButtonElement[];
  private readonly chain = box("chain");
  private readonly rights = element("div", { className: "rights", role: "group", ariaLabel: words.rights });
  private readonly throwButton: HTMLButtonElement;
  private readonly waiveButton: HTMLButtonElement;
  private ers: Er[] = [];
  private moves: LegalMove[] = [];
  private chosen?: number;
  private chainTag = 0;

  constructor(
    private readonly game: Game,
    viewer: Side,
    private readonly controls: Controls,
  ) {
    this.holes = range(40).map((number) => {
      const hole = button("", () => this.press(number), "hole");
      const [column, row] = cellOf(number, viewer === Side.SECOND);
      hole.style.gridArea = `${row} / ${column}`;
      return hole;
    });
    this.root = box("board kos", box("holes", drawRoute(viewer === Side.SECOND), ...this.holes));
    this.root.onkeydown = (key) => void (key.key === "Escape" && this.chosen && this.press(this.chosen));
    this.throwButton = button(words.throwSticks, () => controls.throwSticks(), "primary");
    this.waiveButton = button(words.waive, () => this.play(this.waiver()));
    const key = (label: string, horned: boolean): HTMLElement => element("span", {}, drawEr({ side: viewer, horned, returned: !horned }), label);
    const legend = box("legend", key(words.horned, true), key(words.returned, false), element("span", { className: "crossing" }, words.kosOnly));
    this.tray = box("tray", this.chain, box("hand", this.rights, this.throwButton, this.waiveButton), legend);
  }

  show({ state, log }: Update, turn: Turn | undefined): void {
    if (state.board.case !== "kos") return;
    const { ers = [], rights = [] } = state.board.value.position ?? {};
    [this.ers, this.moves] = [ers, turn?.legalMoves ?? []];
    if (!this.canMoveFrom(this.chosen)) this.chosen = undefined;
    this.drawHoles();

    const lastMove = log.findLast((event) => event.kind.case === "erMoved")?.kind;
    const ends = lastMove?.case === "erMoved" ? [lastMove.value.fromHole, lastMove.value.toHole] : [];
    this.holes.forEach((hole, index) => hole.classList.toggle("played", ends.includes(index + 1)));
    const tag = log.findLast((event) => event.kind.case === "sticksThrown")?.tag;
    if (tag !== this.chainTag) log.filter((event) => event.tag === tag).forEach((event) => this.addThrow(event));
    const chips = rights.map((steps) => element("b", { title: THROW_NAMES[steps as Throw] ?? "" }, String(steps)));
    this.rights.replaceChildren(...(chips.length > 0 ? [words.rights, ...chips] : []));

    this.throwButton.hidden = !turn?.mustThrow;
    this.waiveButton.hidden = !this.waiver();
    // The control that had the keyboard's focus may just have gone.
    const focused = document.activeElement;
    if (turn && (focused === document.body || (focused instanceof HTMLElement && (focused.hidden || focused.tabIndex < 0)))) {
      (turn.mustThrow ? this.throwButton : this.holes.find((hole) => hole.tabIndex === 0))?.focus({ preventScroll: true });
    }
  }

  async animate(event: GameEvent): Promise<void> {
    if (this.addThrow(event)) await sleep(THROW_MS);
    if (event.kind.case !== "erMoved") return;
    const piece = this.holes[event.kind.value.fromHole - 1]?.querySelector(".er");
    for (const hole of event.kind.value.path) {
      if (piece) this.holes[hole - 1]?.append(piece);
      await sleep(STEP_MS);
    }
  }

  /** The throws of one chain share a tag. */
  private addThrow({ kind, tag }: GameEvent): boolean {
    if (kind.case !== "sticksThrown") return false;
    if (tag !== this.chainTag) this.chain.replaceChildren();
    this.chainTag = tag;
    this.chain.append(drawThrow(kind.value));
    return true;
  }

  private drawHoles(): void {
    this.holes.forEach((hole, index) => {
      const number = index + 1;
      const er = this.ers.find((each) => each.hole === number);
      const [target, playable] = [this.moveTo(number), this.canMoveFrom(number)];
      hole.replaceChildren(String(number), ...(er ? [drawEr(er)] : []));
      setClasses(hole, { playable, chosen: number === this.chosen, target: Boolean(target) });
      hole.tabIndex = playable || target ? 0 : -1;
      hole.ariaDisabled = String(hole.tabIndex < 0);
      hole.ariaPressed = playable ? String(number === this.chosen) : null;
      const about = [er && sideName(this.game, er.side), er?.horned && words.horned, er?.returned && words.returned, target && words.target];
      hole.ariaLabel = [words.hole(number), ...about].filter(Boolean).join(", ");
    });
  }

  private press(hole: number): void {
    const target = this.moveTo(hole);
    if (target) return this.play(target);
    this.chosen = hole !== this.chosen && this.canMoveFrom(hole) ? hole : undefined;
    this.drawHoles();
  }

  private play(legal: LegalMove | undefined): void {
    if (legal?.move) this.controls.move(legal.move);
  }

  private canMoveFrom(hole: number | undefined): boolean {
    return this.moves.some((legal) => erMove(legal)?.fromHole === hole);
  }

  private moveTo(hole: number): LegalMove | undefined {
    return this.moves.find((legal) => erMove(legal)?.toHole === hole && erMove(legal)?.fromHole === this.chosen);
  }

  private waiver(): LegalMove | undefined {
    return this.moves.find((legal) => legal.move?.kind.case === "waive");
  }
}

import { Actor, type GameEvent } from "./generated/meydan/v1/event_pb.js";
import { restartsThinking } from "./lag.js";
import type { GameView } from "./watcher.js";

/** Tells when the turn has come for a move that was chosen before it. */
export class Premove {
  readonly #seat: number | undefined;

  /** If `wasPlaying`, a throw or move was on its way, so the premove is for a later position. */
  constructor(
    private readonly chosenIn: GameView,
    playerId: string,
    private readonly wasPlaying: boolean,
  ) {
    const index = chosenIn.state.seats.findIndex(({ occupant }) => occupant?.occupant.value === playerId);
    this.#seat = index < 0 ? undefined : index + 1;
  }

  /** Whether the turn that it was meant for will never come. */
  isOutdated(view: GameView): boolean {
    const overtakes = ({ kind, seat, actor }: GameEvent): boolean => kind.case === "setEnded" || (seat === this.#seat && [Actor.CLOCK, Actor.BOT].includes(actor));
    return view.connection === "closed" || view.restarts !== this.chosenIn.restarts || this.#later(view).some(overtakes);
  }

  isDue(view: GameView): boolean {
    const hasThrown = this.#later(view).some(({ kind, seat }) => kind.case === "sticksThrown" && seat === this.#seat);
    const hasMovedOn = this.#later(view).some((event) => restartsThinking(event, undefined));
    return hasThrown || (view.myTurn?.mustThrow === false && (hasMovedOn || !this.wasPlaying));
  }

  #later(view: GameView): GameEvent[] {
    return view.events.slice(this.chosenIn.events.length);
  }
}

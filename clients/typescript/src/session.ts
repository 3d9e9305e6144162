import type { MessageInitShape } from "@bufbuild/protobuf";
import { durationMs, type Timestamp } from "@bufbuild/protobuf/wkt";
import { closedError } from "./errors.js";
import type { GameEvent } from "./generated/meydan/v1/event_pb.js";
import type { GameState, MoveSchema } from "./generated/meydan/v1/game_pb.js";
import type { Action, FieldsOf } from "./game-stream.js";
import type { GameView, Watcher } from "./watcher.js";

/** A stream that is this far behind an action's reply is opened again. */
const LONGEST_LAG_MS = 2000;

export interface GameUpdate {
  view: GameView;
  /** Those since the last update. In the first one, and after a restart, the whole log. */
  events: readonly GameEvent[];
  /** The service lost moves. Drop what you made of earlier events. */
  restarted: boolean;
}

/** The game's version after an action. */
type Reply = Promise<number>;

/** One game, for a player or a spectator. An action returns once `view` shows it. */
export class GameSession {
  readonly #watcher: Watcher;
  #isClosed = false;

  /** @internal */
  constructor(watcher: Watcher) {
    this.#watcher = watcher;
  }

  get view(): GameView {
    return this.#watcher.view!;
  }

  /** Calls `listener` after each change of `view`, until the returned function is called. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.#watcher.listeners.add(listener);
    return () => void this.#watcher.listeners.delete(listener);
  };

  /**
   * Every event once and in order, and each change of the view. A slow reader gets more in one update.
   * It ends with the game or the session, and throws a failure that trying again cannot mend.
   */
  async *updates(): AsyncGenerator<GameUpdate, void> {
    let last: GameView | undefined;
    while (last?.connection !== "closed") {
      await this.#until((view) => view !== last);
      const view = this.view;
      const restarted = last !== undefined && view.restarts !== last.restarts;
      const events = view.events.slice(restarted ? 0 : last?.events.length);
      last = view;
      yield { view, events, restarted };
    }
    if (last.error) throw last.error;
  }

  /**
   * Makes one of `myTurn.legalMoves`. While the last throw or move is on its way, and for 300 ms after it,
   * this fails with `DOUBLE_TAP`. A program passes the state that it chose from, and is spared those 300 ms.
   * A screen must not.
   */
  move(move: MessageInitShape<typeof MoveSchema> | undefined, chosenFrom?: GameState): Promise<void> {
    return this.#play(chosenFrom, (expected) => this.#send("makeMove", { ...expected, move }));
  }

  /** Throws with this session's entropy, and is guarded as `move` is. */
  throwSticks(chosenFrom?: GameState): Promise<void> {
    const check = this.#watcher.throwCheck;
    return this.#play(chosenFrom, async (expected) => {
      const reply = await this.#send("throwSticks", { ...expected, entropy: check.entropy });
      check.firstThrownAfter ??= expected.expectedVersion;
      return reply;
    });
  }

  resign(): Promise<void> {
    return this.#act(() => this.#send("resign", {}));
  }

  offerDraw(): Promise<void> {
    return this.#act(() => this.#send("offerDraw", {}));
  }

  answerDraw(accept: boolean): Promise<void> {
    return this.#act(() => this.#send("answerDraw", { accept }));
  }

  /** For the current turn, its bank included. Undefined while no clock runs. */
  timeLeftMs(): number | undefined {
    const { status } = this.view.state;
    const deadline = status.case === "turn" ? status.value.deadline : undefined;
    return deadline && this.msUntil(deadline);
  }

  /** For a seat, from 1. Undefined without a bank. */
  bankMs(seat: number): number | undefined {
    const { status, seats } = this.view.state;
    const bank = seats[seat - 1]?.bank;
    const isRunning = status.case === "turn" && status.value.seat === seat;
    const timeLeftMs = isRunning ? this.timeLeftMs() : undefined;
    return bank && Math.min(durationMs(bank), timeLeftMs ?? Infinity);
  }

  /** By the server's clock, as for an absence's `deadline` or `pausedUntil`. Zero once it has passed. */
  msUntil(time: Timestamp): number {
    return this.#watcher.msUntil(time);
  }

  /** Leaves the game's stream. An action that is on its way goes on. */
  close(): void {
    this.#isClosed = true;
    this.#watcher.stop();
  }

  #send<Name extends Action>(name: Name, fields: FieldsOf<Name>): Reply {
    const { gameStream, gameId, playerId } = this.#watcher;
    return gameStream.act(name, { ...fields, gameId, playerId });
  }

  async #play(chosenFrom: GameState | undefined, send: (expected: { expectedVersion: number; expectedTag: number }) => Reply): Promise<void> {
    const from = chosenFrom ?? this.view.state;
    const { version, tag } = from;
    let hasMoved = false;
    this.#watcher.taps.begin(from, chosenFrom === undefined);
    try {
      await this.#act(async () => {
        const reply = await send({ expectedVersion: version, expectedTag: tag });
        hasMoved = true;
        this.#watcher.spendTurn(version);
        return reply;
      });
    } finally {
      this.#watcher.taps.end(from, hasMoved);
    }
  }

  async #act(send: () => Reply): Promise<void> {
    if (this.#isClosed) throw closedError();
    const version = await send();
    const isSettled = (view: GameView): boolean => view.state.version >= version || ["asleep", "closed"].includes(view.connection);
    if (await this.#until(isSettled, LONGEST_LAG_MS)) return;
    this.#watcher.reopen();
    await this.#until(isSettled, LONGEST_LAG_MS);
  }

  /** False if the time runs out first. */
  #until(holds: (view: GameView) => boolean, limitMs?: number): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (hasHeld: boolean): void => {
        clearTimeout(timer);
        unsubscribe();
        resolve(hasHeld);
      };
      const check = (): void => void (holds(this.view) && finish(true));
      const timer = limitMs === undefined ? undefined : setTimeout(finish, limitMs, false);
      const unsubscribe = this.subscribe(check);
      check();
    });
  }
}

import { create, equals, type MessageInitShape } from "@bufbuild/protobuf";
import { type Duration, durationFromMs, durationMs, type Timestamp } from "@bufbuild/protobuf/wkt";
import { createClient } from "@connectrpc/connect";
import { repeatable } from "./calls.js";
import { closedError } from "./errors.js";
import type { GameEvent } from "./generated/meydan/v1/event_pb.js";
import { type GameState, MoveSchema } from "./generated/meydan/v1/game_pb.js";
import { GameService, type Signal } from "./generated/meydan/v1/game_service_pb.js";
import type { Action, FieldsOf } from "./game-stream.js";
import { uncoveredMs } from "./lag.js";
import { Premove } from "./premove.js";
import type { GameView, Watcher } from "./watcher.js";

/** A stream that is this far behind an action's reply is opened again. */
const LONGEST_CATCH_UP_MS = 2000;

export interface GameUpdate {
  view: GameView;
  /** Those since the last update. In the first one, and after a restart, the whole log. */
  events: readonly GameEvent[];
  /** The service lost moves. Drop what you made of earlier events. */
  restarted: boolean;
}

/** The game's version after an action. */
type Reply = Promise<number>;
type PlayFields = { expectedVersion: number; expectedTag: number; thinkTime: Duration };

/** One game, for a player or a spectator. An action returns once `view` shows it. */
export class GameSession {
  readonly #watcher: Watcher;
  #isClosed = false;
  #premove = new AbortController();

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

  /** Calls `listener` with each signal, the player's own too, until the returned function is called. */
  onSignal(listener: (signal: Signal) => void): () => void {
    this.#watcher.signalListeners.add(listener);
    return () => void this.#watcher.signalListeners.delete(listener);
  }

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
    return this.#play(chosenFrom, (fields) => this.#send("makeMove", { ...fields, move }));
  }

  /** Throws with this session's entropy, and is guarded as `move` is. */
  throwSticks(chosenFrom?: GameState): Promise<void> {
    const check = this.#watcher.throwCheck;
    return this.#play(chosenFrom, async (fields) => {
      const reply = await this.#send("throwSticks", { ...fields, entropy: check.entropy });
      check.firstThrownAfter ??= fields.expectedVersion;
      return reply;
    });
  }

  /**
   * Makes that move as soon as the player has moves to choose from, which in Kös is after their throw.
   * False if it was dropped: it was not among them, the game went on without the player, or it was cancelled or replaced.
   * Within 300 ms of a tap, this fails with `DOUBLE_TAP`.
   */
  async premove(move: MessageInitShape<typeof MoveSchema>): Promise<boolean> {
    const { taps, playerId } = this.#watcher;
    taps.checkPremove();
    this.cancelPremove();
    const { signal } = (this.#premove = new AbortController());
    const premove = new Premove(this.view, playerId, taps.isPlayingFrom(this.view.state));
    await this.#until((view) => premove.isOutdated(view) || premove.isDue(view), signal);
    const { myTurn, state } = this.view;
    const isLegal = myTurn?.legalMoves.some((legal) => legal.move && equals(MoveSchema, legal.move, create(MoveSchema, move)));
    if (!isLegal || premove.isOutdated(this.view) || signal.aborted) return false;
    await this.move(move, state);
    return true;
  }

  /** Drops a premove that has not been sent. So does a throw or move that fails. */
  cancelPremove(): void {
    this.#premove.abort();
  }

  /**
   * Says that the position is only now before the player, as when its animation has ended.
   * Their thinking otherwise counts from when `view` showed it.
   */
  startThinking(): void {
    this.#watcher.thinkingSince = performance.now();
  }

  /** Voids a game that has `allowAbort`, before the player's side has moved. */
  abort(): Promise<void> {
    return this.#act(() => this.#send("abortGame", {}));
  }

  /** Passes a number from 1 to 65535, such as an emote's, to the game's open streams. It is tried only once. */
  async sendSignal(code: number): Promise<void> {
    if (this.#isClosed) throw closedError();
    const { caller, gameId, playerId } = this.#watcher;
    const request = repeatable(GameService.method.sendSignal, { gameId, playerId, code });
    await caller.call((transport, options) => createClient(GameService, transport).sendSignal(request, options), { patienceMs: 0 });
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

  /**
   * For the current turn, its bank included. On the player's own, it is the time in which a move can still be made over this link.
   * Undefined while no clock runs.
   */
  timeLeftMs(): number | undefined {
    const { game, state, events, maintenance } = this.view;
    if (state.status.case !== "turn" || maintenance) return undefined;
    const { deadline, seat, playerId } = state.status.value;
    const delayMs = playerId === this.#watcher.playerId ? uncoveredMs(this.#watcher.gameStream.roundTripMs, seat, game, events) : 0;
    return deadline && Math.max(0, this.msUntil(deadline) - delayMs);
  }

  /** For a seat, from 1. Undefined without a bank. */
  bankMs(seat: number): number | undefined {
    const { status, seats } = this.view.state;
    const { bank, ownTurns } = seats[seat - 1] ?? {};
    const limit = this.view.game.clock?.firstMoveLimit;
    // The deadline is then the limit's, and says nothing of the bank.
    const isLimited = ownTurns === 0 && bank && limit && durationMs(limit) < durationMs(bank);
    const isRunning = status.case === "turn" && status.value.seat === seat && !isLimited;
    const timeLeftMs = isRunning ? this.timeLeftMs() : undefined;
    return bank && Math.min(durationMs(bank), timeLeftMs ?? Infinity);
  }

  /** By the server's clock, as for an absence's `deadline` or `pausedUntil`. Zero once it has passed. */
  msUntil(time: Timestamp): number {
    return this.#watcher.msUntil(time);
  }

  /** Leaves the game's stream. An action that is on its way goes on, but no longer waits for maintenance to end. */
  close(): void {
    this.#isClosed = true;
    this.#watcher.stop();
  }

  #send<Name extends Action>(name: Name, fields: FieldsOf<Name>): Reply {
    const { gameStream, gameId, playerId } = this.#watcher;
    return gameStream.act(name, { ...fields, gameId, playerId }, () => !this.#isClosed);
  }

  async #play(chosenFrom: GameState | undefined, send: (fields: PlayFields) => Reply): Promise<void> {
    const from = chosenFrom ?? this.view.state;
    const { version, tag } = from;
    let hasMoved = false;
    this.#watcher.taps.begin(from, chosenFrom === undefined);
    try {
      await this.#act(async () => {
        const thinkTime = durationFromMs(Math.floor(performance.now() - this.#watcher.thinkingSince));
        const reply = await send({ expectedVersion: version, expectedTag: tag, thinkTime });
        hasMoved = true;
        this.#watcher.spendTurn(version);
        return reply;
      });
    } catch (error) {
      this.cancelPremove();
      throw error;
    } finally {
      this.#watcher.taps.end(from, hasMoved);
    }
  }

  async #act(send: () => Reply): Promise<void> {
    if (this.#isClosed) throw closedError();
    const version = await send();
    const isSettled = (view: GameView): boolean => view.state.version >= version || ["asleep", "closed"].includes(view.connection);
    if (await this.#until(isSettled, AbortSignal.timeout(LONGEST_CATCH_UP_MS))) return;
    this.#watcher.reopen();
    await this.#until(isSettled, AbortSignal.timeout(LONGEST_CATCH_UP_MS));
  }

  /** False if the signal comes first. */
  #until(holds: (view: GameView) => boolean, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (hasHeld: boolean): void => {
        unsubscribe();
        resolve(hasHeld);
      };
      const check = (): void => void (holds(this.view) && finish(true));
      signal?.addEventListener("abort", () => finish(false));
      const unsubscribe = this.subscribe(check);
      check();
    });
  }
}

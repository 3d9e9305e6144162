// Keeps one game's view up to date from its stream, which is the only source of it.

import { equals } from "@bufbuild/protobuf";
import type { Timestamp } from "@bufbuild/protobuf/wkt";
import { Code } from "@connectrpc/connect";
import type { Caller, Connection } from "./caller.js";
import { ServerClock } from "./clock.js";
import { MeydanError, toMeydanError } from "./errors.js";
import { GameStream } from "./game-stream.js";
import type { GameEvent } from "./generated/meydan/v1/event_pb.js";
import type { Game, GameState, Outcome, Turn } from "./generated/meydan/v1/game_pb.js";
import { type Absence, type Maintenance, MaintenanceSchema, type Signal, type WatchGameResponse } from "./generated/meydan/v1/game_service_pb.js";
import { restartsThinking } from "./lag.js";
import { TapGuard } from "./taps.js";
import { ThrowCheck, type Fairness } from "./throws.js";

/** A game as it stands. It never changes: each change makes a new one. */
export interface GameView {
  readonly game: Game;
  readonly state: GameState;
  /** The whole log that leads to `state`, less any kinds that a newer server has added. */
  readonly events: readonly GameEvent[];
  /** Set while the session's player can throw or move. */
  readonly myTurn: Turn | undefined;
  readonly outcome: Outcome | undefined;
  /** The players who are away, in a game that tracks presence. */
  readonly absent: readonly Absence[];
  /** Set while the service is in maintenance. No clock runs, and an action waits until it is over. */
  readonly maintenance: Maintenance | undefined;
  readonly throws: Fairness;
  /** It is `closed` once the game has ended. */
  readonly connection: Connection;
  /** Why it is `reconnecting`, or was `closed` before the end. */
  readonly error: MeydanError | undefined;
  /** How many times the service has lost moves, so that the log had to be read again. */
  readonly restarts: number;
}

export class Watcher {
  view: GameView | undefined;
  readonly gameStream: GameStream;
  readonly throwCheck = new ThrowCheck();
  readonly taps = new TapGuard();
  readonly listeners = new Set<() => void>();
  readonly signalListeners = new Set<(signal: Signal) => void>();
  thinkingSince = 0;
  readonly #clock = new ServerClock();
  #stream = new AbortController();
  #isStopped = false;
  #game: Game | undefined;
  #log: GameEvent[] = [];
  #absent: Absence[] = [];
  #restarts = 0;

  constructor(
    readonly caller: Caller,
    readonly gameId: string,
    readonly playerId: string,
  ) {
    this.gameStream = new GameStream(caller);
  }

  /** Returns at the game's end or when stopped, with the failure if there was one. */
  async run(): Promise<MeydanError | undefined> {
    let error: MeydanError | undefined;
    while (!this.#isStopped) {
      this.#stream = new AbortController();
      try {
        await this.#read(this.#stream.signal);
        this.#isStopped ||= !this.#stream.signal.aborted;
      } catch (failure) {
        error = this.#mend(toMeydanError(failure));
        this.#isStopped ||= error !== undefined;
      }
    }
    this.#change({ connection: "closed", error, myTurn: undefined });
    return error;
  }

  /** The service has taken a throw or move that the stream may not have shown yet. */
  spendTurn(version: number): void {
    if (this.view?.state.version === version) this.#change({ myTurn: undefined });
  }

  reopen(): void {
    this.#stream.abort();
  }

  stop(): void {
    this.#isStopped = true;
    this.#stream.abort();
  }

  msUntil(time: Timestamp): number {
    return this.#clock.msUntil(time);
  }

  async #read(signal: AbortSignal): Promise<void> {
    const items = this.caller.stream(
      (transport, options) => {
        const last = this.#log.at(-1);
        const request = { gameId: this.gameId, playerId: this.playerId, afterVersion: last?.version ?? 0, afterTag: last?.tag ?? 0 };
        return this.gameStream.open(transport, request, options);
      },
      signal,
      () => (this.view ? Infinity : this.caller.limits.patienceMs),
      () => this.gameStream.pace.limitMs,
    );
    for await (const item of items) {
      if (item.message) this.#receive(item.message, item.isFirst);
      else this.#change({ connection: item.connection, error: item.error });
      if (this.view?.outcome) return this.stop();
    }
  }

  /** Gives back an error that starting again would not mend. */
  #mend(error: MeydanError): MeydanError | undefined {
    if (error.reason !== "HISTORY_CHANGED" || this.#log.length === 0) return error;
    this.#log = [];
    this.throwCheck.firstThrownAfter = undefined;
    if (this.view) this.#restarts += 1;
    this.#change({ connection: "reconnecting", error });
    return undefined;
  }

  #receive(message: WatchGameResponse, isFirst: boolean): void {
    this.#clock.hear(message.serverTime, isFirst);
    // The seed's hash binds the service only as it was first seen.
    this.#game ??= message.game;
    if (message.game && message.game.uid !== this.#game?.uid) {
      throw new MeydanError("GAME_NOT_FOUND", Code.NotFound, "the game is gone, and its id now names another");
    }
    if (message.state) this.taps.see(message.state);
    this.#log.push(...message.events);
    if (message.events.some((event) => restartsThinking(event, message.state))) this.thinkingSince = performance.now();
    for (const signal of message.signals) tell(this.signalListeners, signal);
    if (isFirst || message.presence) this.#absent = message.presence?.absent ?? [];
    const { state, presence, maintenance } = message;
    if (state && this.#game) this.#show(this.#viewOf(this.#game, state, maintenance));
    else if (presence || !isSame(maintenance, this.view?.maintenance)) this.#change({ absent: this.#absent, maintenance });
  }

  #viewOf(game: Game, state: GameState, maintenance: Maintenance | undefined): GameView {
    const turn = state.status.case === "turn" ? state.status.value : undefined;
    const outcome = state.status.case === "outcome" ? state.status.value : undefined;
    const isMine = this.playerId !== "" && turn?.playerId === this.playerId && !state.pausedUntil;
    const events = this.#log.filter((event) => event.kind.case !== undefined);
    return {
      game,
      state,
      events,
      myTurn: isMine ? turn : undefined,
      outcome,
      absent: outcome ? [] : this.#absent,
      maintenance: outcome ? undefined : maintenance,
      throws: this.throwCheck.judge(game, state, events),
      connection: outcome ? "closed" : "live",
      error: undefined,
      restarts: this.#restarts,
    };
  }

  #change(change: Partial<GameView>): void {
    if (this.view && this.view.connection !== "closed") this.#show({ ...this.view, ...change });
  }

  #show(view: GameView): void {
    this.view = view;
    tell(this.listeners);
  }
}

function isSame(one: Maintenance | undefined, other: Maintenance | undefined): boolean {
  return one && other ? equals(MaintenanceSchema, one, other) : one === other;
}

/** Apart from the stream, so that a listener's exception is the app's own. */
function tell<News extends unknown[]>(listeners: Set<(...news: News) => void>, ...news: News): void {
  for (const listener of listeners) queueMicrotask(() => listeners.has(listener) && listener(...news));
}

import { create } from "@bufbuild/protobuf";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { createClient } from "@connectrpc/connect";
import { Caller } from "./caller.js";
import { type Calls, callsOf } from "./calls.js";
import { closedError } from "./errors.js";
import { consume, type Feed } from "./feeds.js";
import { AnalysisService, type ReviewGameResponse, ReviewGameResponseSchema } from "./generated/meydan/v1/analysis_service_pb.js";
import { ArbiterService } from "./generated/meydan/v1/arbiter_service_pb.js";
import { GameService } from "./generated/meydan/v1/game_service_pb.js";
import { type Notification, NotificationService } from "./generated/meydan/v1/notification_service_pb.js";
import { OperatorService } from "./generated/meydan/v1/operator_service_pb.js";
import { type GameResult, ResultService } from "./generated/meydan/v1/result_service_pb.js";
import type { Link } from "./links.js";
import { Follower, type GameList, type Subject } from "./list.js";
import { type CallOptions, checked, type ClientOptions } from "./options.js";
import { GameSession } from "./session.js";
import { Watcher } from "./watcher.js";

export interface FeedOptions extends CallOptions {
  /** How many may wait for the handler. It must get through them all before the first comes again. 10 by default. */
  maxUnacked?: number;
}

const MAX_UNACKED = 10;

/** Get one from `connect`. */
export class Client {
  readonly games: Calls<typeof GameService>;
  readonly arbiter: Calls<typeof ArbiterService>;
  readonly operator: Calls<typeof OperatorService>;
  readonly results: Calls<typeof ResultService>;
  readonly analysis: Calls<typeof AnalysisService>;
  readonly #caller: Caller;
  readonly #stopListening: (() => void) | undefined;

  /** @internal `listen` has the platform say when its connections may have died, and returns how to stop that. */
  constructor(dial: () => Link, options: ClientOptions, listen?: (reconnect: () => void) => () => void) {
    const caller = (this.#caller = new Caller(dial, options));
    this.games = callsOf(GameService, caller);
    this.arbiter = callsOf(ArbiterService, caller);
    this.operator = callsOf(OperatorService, caller);
    this.results = callsOf(ResultService, caller);
    this.analysis = callsOf(AnalysisService, caller);
    this.#stopListening = listen?.(() => void (caller.isAsleep || caller.wake()));
  }

  /** Returns once the game's state has come. Without `playerId` the session only watches. */
  join(gameId: string, playerId: string = "", options: CallOptions = {}): Promise<GameSession> {
    const { signal } = checked(options, "signal");
    const watcher = new Watcher(this.#caller, gameId, playerId);
    const stop = (): void => watcher.stop();
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    return new Promise((resolve, reject) => {
      const onFirstView = (): void => {
        watcher.listeners.delete(onFirstView);
        signal?.removeEventListener("abort", stop);
        resolve(new GameSession(watcher));
      };
      watcher.listeners.add(onFirstView);
      void watcher.run().then((error) => {
        signal?.removeEventListener("abort", stop);
        if (!watcher.view) reject(error ?? closedError());
      });
    });
  }

  /** A player's or a group's running games, each time that they change. It ends with the signal or the client. */
  follow(subject: Subject, options: CallOptions = {}): AsyncGenerator<GameList, void> {
    return new Follower(this.#caller, subject, checked(options, "signal").signal).lists();
  }

  /** The whole review of an ended game. */
  async review(gameId: string, options: CallOptions = {}): Promise<ReviewGameResponse> {
    const { signal } = checked(options, "signal");
    const items = this.#caller.stream(
      (transport, options) => createClient(AnalysisService, transport).reviewGame({ gameId }, options),
      signal,
      () => this.#caller.limits.patienceMs,
    );
    const review = create(ReviewGameResponseSchema);
    for await (const item of items) {
      if (!item.message) continue;
      if (item.isFirst) review.moves = [];
      review.moves.push(...item.message.moves);
      review.seats = item.message.seats;
      if (review.seats.length > 0) return review;
    }
    throw closedError();
  }

  /**
   * Creates the subscription or sets its `ackTimeoutMs`, 30 seconds by default, and hands each result to `handle` at least once.
   * It returns when the signal or the client closes it. If `handle` throws, so does this, and that result comes again.
   */
  consumeResults(subscription: string, handle: (result: GameResult) => unknown, options: FeedOptions & { ackTimeoutMs?: number } = {}): Promise<void> {
    const { signal, maxUnacked = MAX_UNACKED, ackTimeoutMs } = checked(options, "signal", "maxUnacked", "ackTimeoutMs");
    const ackTimeout = ackTimeoutMs === undefined ? undefined : durationFromMs(ackTimeoutMs);
    // Only once, so that a subscription which is deleted stays so.
    let isCreated = false;
    const feed: Feed<GameResult> = {
      async *open(transport, options) {
        const results = createClient(ResultService, transport);
        if (!isCreated) await results.createSubscription({ subscription, ackTimeout }, options);
        isCreated = true;
        for await (const message of results.streamResults({ subscription, maxUnacked }, options)) yield message.results;
      },
      acknowledge: (result) => this.results.ackResults({ subscription, ackIds: [result.ackId] }),
    };
    return consume(this.#caller, feed, handle, signal);
  }

  /** The same, for a push gateway. */
  consumeNotifications(handle: (notification: Notification) => unknown, options: FeedOptions = {}): Promise<void> {
    const { signal, maxUnacked = MAX_UNACKED } = checked(options, "signal", "maxUnacked");
    const calls = callsOf(NotificationService, this.#caller);
    const feed: Feed<Notification> = {
      async *open(transport, options) {
        const messages = createClient(NotificationService, transport).streamNotifications({ maxUnacked }, options);
        for await (const message of messages) yield message.notifications;
      },
      acknowledge: (notification) => calls.ackNotifications({ ids: [notification.id] }),
    };
    return consume(this.#caller, feed, handle, signal);
  }

  /** Closes the streams until `wake`, so that the player counts as away and gets push. Calls still work, but joining and reviews wait. */
  sleep(): void {
    this.#caller.sleep();
  }

  /** Resumes every stream and call at once, on a new connection. Also call it when the network has changed. */
  wake(): void {
    this.#caller.wake();
  }

  /** Ends every session, stream, call and connection. */
  close(): void {
    this.#stopListening?.();
    this.#caller.close();
  }
}

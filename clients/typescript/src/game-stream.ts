// A game's stream and its player's actions: `PlayGame`, or `WatchGame` and calls where a proxy or an older server won't carry that.

import type { DescMessage, DescMethodUnary, MessageInitShape } from "@bufbuild/protobuf";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { Code, createClient, type Transport } from "@connectrpc/connect";
import type { Caller } from "./caller.js";
import { repeatable } from "./calls.js";
import { fromFailure, MeydanError, toMeydanError } from "./errors.js";
import { GameService, type MakeMoveResponseSchema, type WatchGameResponse } from "./generated/meydan/v1/game_service_pb.js";
import { Outbox, type PlayRequest } from "./outbox.js";
import { type Pace, paceIn, usualPace } from "./pace.js";
import { Scope } from "./scope.js";

/** For a proxy that waits for the end of the requests. It is well within a player's time to come back. */
const LONGEST_WAIT_FOR_PLAY_MS = 2000;

export type Action = "throwSticks" | "makeMove" | "resign" | "offerDraw" | "answerDraw" | "abortGame";
export type FieldsOf<Name extends Action | "watchGame"> = MessageInitShape<(typeof GameService)["method"][Name]["input"]>;
type Options = { signal: AbortSignal; headers: Headers; timeoutMs?: number };
type Updates = AsyncGenerator<WatchGameResponse, void>;

export class GameStream {
  pace: Pace;
  /** Of the latest action, or else of opening the stream. */
  roundTripMs = 0;
  readonly #usualPace: Pace;
  /** While a `PlayGame` is open. */
  #outbox: Outbox | undefined;
  /** Told when one opens. */
  readonly #awaitingOutbox = new Set<(outbox: Outbox) => void>();

  constructor(private readonly caller: Caller) {
    this.pace = this.#usualPace = usualPace(caller.limits.silenceMs);
  }

  /** It ends with the signal. */
  async *open(transport: Transport, fields: FieldsOf<"watchGame">, options: Options): Updates {
    const askedMs = this.pace.heartbeatMs;
    const scope = new Scope(new Set(), options.signal);
    let { first, rest } = await this.#openAtPace(transport, fields, { ...options, signal: scope.signal });
    if (this.pace.heartbeatMs < askedMs) {
      // Only a stream shows the game's clock. It stays open meanwhile, so that the player stays present.
      ({ first, rest } = await this.#openAtPace(transport, fields, options));
      scope.end();
    }
    if (first) yield first;
    yield* rest;
  }

  /** Sends it on the stream if that is open, and otherwise as a call. Gives the game's version after it. */
  act<Name extends Action>(name: Name, fields: FieldsOf<Name>, isStillWanted: () => boolean): Promise<number> {
    // Their responses all have the same fields.
    const method = GameService.method[name] as DescMethodUnary<DescMessage, typeof MakeMoveResponseSchema>;
    const request = repeatable(method, fields);
    // After a try that an open stream has failed or left waiting, the others are calls, which may reach another replica.
    let isByCalls = false;
    const ask = async (outbox: Outbox): Promise<number> => {
      isByCalls = true;
      const start = performance.now();
      const answer = await outbox.ask(String(request.requestId), { kind: { case: name, value: request } } as PlayRequest);
      isByCalls = answer !== undefined;
      if (!answer) throw new MeydanError("UNREACHABLE", Code.Unavailable, "the stream closed before its answer");
      if (answer.failure) throw fromFailure(answer.failure);
      this.roundTripMs = performance.now() - start;
      return answer.version;
    };
    const call = async (transport: Transport, { signal, timeoutMs, headers }: Options): Promise<number> => {
      const start = performance.now();
      const { message } = await transport.unary(method, signal, timeoutMs, headers, request);
      this.roundTripMs = performance.now() - start;
      return message.state?.version ?? 0;
    };
    const oneTry = (transport: Transport, options: Options): Promise<number> => {
      if (this.#outbox && !isByCalls) return ask(this.#outbox);
      // A browser may give the call a connection that died with the last stream.
      let asking: Promise<number> | undefined;
      const onNextStream = this.#nextOutbox(options.signal).then((outbox) => (asking = ask(outbox)));
      // Once a stream has taken it up, the call's failure no longer counts.
      const called = call(transport, options).catch((failure) => asking ?? Promise.reject(failure));
      return Promise.race([called, onNextStream]);
    };
    return this.caller.call(oneTry, { firstTryMs: this.pace.limitMs, isStillWanted });
  }

  /** It never settles if the signal comes first. */
  #nextOutbox(signal: AbortSignal): Promise<Outbox> {
    return new Promise((resolve) => {
      this.#awaitingOutbox.add(resolve);
      signal.addEventListener("abort", () => this.#awaitingOutbox.delete(resolve));
    });
  }

  /** It then takes the pace that the stream's game calls for. */
  async #openAtPace(transport: Transport, fields: FieldsOf<"watchGame">, options: Options): Promise<{ first?: WatchGameResponse; rest: Updates }> {
    const start = performance.now();
    const rest = this.#playOrWatch(transport, { ...fields, heartbeat: durationFromMs(this.pace.heartbeatMs) }, options);
    const first = (await rest.next()).value ?? undefined;
    this.roundTripMs = performance.now() - start;
    if (fields.playerId) this.pace = paceIn(first?.game, this.#usualPace);
    return { first, rest };
  }

  async *#playOrWatch(transport: Transport, watch: FieldsOf<"watchGame">, options: Options): Updates {
    options.signal.throwIfAborted();
    const scope = new Scope(new Set(), options.signal);
    const updates = this.#play(transport, watch, { ...options, signal: scope.signal });
    const first = await scope.within(Math.min(LONGEST_WAIT_FOR_PLAY_MS, this.caller.limits.callTimeoutMs / 2), updates.next()).catch((failure) => {
      scope.end();
      const isFromService = !["UNREACHABLE", "UNSPECIFIED"].includes(toMeydanError(failure).reason);
      if (isFromService) throw failure;
    });
    if (!first?.value) return yield* createClient(GameService, transport).watchGame(watch, options);
    yield first.value;
    yield* updates;
  }

  async *#play(transport: Transport, watch: FieldsOf<"watchGame">, options: Options): Updates {
    const outbox = new Outbox();
    options.signal.addEventListener("abort", () => {
      if (this.#outbox === outbox) this.#outbox = undefined;
      outbox.close();
    });
    outbox.requests.push({ kind: { case: "watch", value: watch } });
    let lastHeartbeat = performance.now();
    for await (const { update, answers } of createClient(GameService, transport).playGame(outbox.requests, options)) {
      if (options.signal.aborted) return;
      if (this.#outbox !== outbox) for (const resolve of this.#awaitingOutbox) resolve(outbox);
      this.#outbox = outbox;
      // It goes in reply to a message, while the radio is awake anyway, and needs no timer that a browser could slow.
      if (performance.now() - lastHeartbeat >= this.pace.heartbeatMs / 2) {
        lastHeartbeat = performance.now();
        outbox.requests.push({});
      }
      for (const answer of answers) outbox.settle(answer);
      if (update) yield update;
    }
  }
}

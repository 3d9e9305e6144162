// A game's stream and its player's actions: `PlayGame`, or `WatchGame` and calls where a proxy or an older server won't carry that.

import type { DescMessage, DescMethodUnary, MessageInitShape } from "@bufbuild/protobuf";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { Code, createClient, type Transport } from "@connectrpc/connect";
import type { Caller } from "./caller.js";
import { repeatable } from "./calls.js";
import { fromFailure, MeydanError, toMeydanError } from "./errors.js";
import { GameService, type MakeMoveResponseSchema, type WatchGameResponse } from "./generated/meydan/v1/game_service_pb.js";
import { Outbox, type PlayRequest } from "./outbox.js";
import { Scope } from "./scope.js";

const SHORTEST_HEARTBEAT_MS = 1000;
const LONGEST_HEARTBEAT_MS = 24 * 3_600_000;
/** For a proxy that waits for the end of the requests. It is well within a player's time to come back. */
const LONGEST_WAIT_FOR_PLAY_MS = 2000;

export type Action = "throwSticks" | "makeMove" | "resign" | "offerDraw" | "answerDraw";
export type FieldsOf<Name extends Action | "watchGame"> = MessageInitShape<(typeof GameService)["method"][Name]["input"]>;
type Options = { signal: AbortSignal; headers: Headers };
type Updates = AsyncGenerator<WatchGameResponse, void>;

export class GameStream {
  /** While a `PlayGame` is open. */
  #outbox: Outbox | undefined;
  /** The server then notices a dead link as soon as this client does. */
  readonly #heartbeatMs: number;

  constructor(private readonly caller: Caller) {
    this.#heartbeatMs = Math.min(Math.max(Math.round(caller.limits.silenceMs / 3), SHORTEST_HEARTBEAT_MS), LONGEST_HEARTBEAT_MS);
  }

  /** It ends with the signal. */
  async *open(transport: Transport, fields: FieldsOf<"watchGame">, options: Options): Updates {
    const watch = { ...fields, heartbeat: durationFromMs(this.#heartbeatMs) };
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

  /** Sends it on the stream if that is open, and otherwise as a call. Gives the game's version after it. */
  act<Name extends Action>(name: Name, fields: FieldsOf<Name>): Promise<number> {
    // Their responses all have the same fields.
    const method = GameService.method[name] as DescMethodUnary<DescMessage, typeof MakeMoveResponseSchema>;
    const request = repeatable(method, fields);
    // After a try that an open stream has failed or left waiting, the others are calls, which may reach another replica.
    let isByCalls = false;
    return this.caller.call(async (transport, { signal, timeoutMs, headers }) => {
      if (!this.#outbox || isByCalls) return (await transport.unary(method, signal, timeoutMs, headers, request)).message.state?.version ?? 0;
      isByCalls = true;
      const answer = await this.#outbox.ask(String(request.requestId), { kind: { case: name, value: request } } as PlayRequest);
      isByCalls = answer !== undefined;
      if (!answer) throw new MeydanError("UNREACHABLE", Code.Unavailable, "the stream closed before its answer");
      if (answer.failure) throw fromFailure(answer.failure);
      return answer.version;
    });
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
      this.#outbox = outbox;
      // It goes in reply to a message, while the radio is awake anyway, and needs no timer that a browser could slow.
      if (performance.now() - lastHeartbeat >= this.#heartbeatMs / 2) {
        lastHeartbeat = performance.now();
        outbox.requests.push({});
      }
      for (const answer of answers) outbox.settle(answer);
      if (update) yield update;
    }
  }
}

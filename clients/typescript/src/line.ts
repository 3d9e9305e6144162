// A game's stream, which also carries its player's actions for as long as it is a `PlayGame`.

import type { DescMessage, DescMethodUnary, MessageInitShape } from "@bufbuild/protobuf";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { Code, createClient, type Transport } from "@connectrpc/connect";
import type { Caller } from "./caller.js";
import { repeatable } from "./calls.js";
import { fromFailure, MeydanError, toMeydanError } from "./errors.js";
import type { Rpc } from "./fallback.js";
import { type Answer, GameService, type MakeMoveResponseSchema, type PlayGameRequestSchema, type WatchGameResponse } from "./generated/meydan/v1/game_service_pb.js";
import { Queue } from "./queue.js";

const SHORTEST_HEARTBEAT_MS = 1000;
const LONGEST_HEARTBEAT_MS = 24 * 3_600_000;

export type Action = "throwSticks" | "makeMove" | "resign" | "offerDraw" | "answerDraw";
export type FieldsOf<Name extends Action | "watchGame"> = MessageInitShape<(typeof GameService)["method"][Name]["input"]>;
type Request = MessageInitShape<typeof PlayGameRequestSchema>;
type Options = { signal: AbortSignal; headers: Headers };

/** What has been sent on one stream. */
class Outbox {
  readonly requests = new Queue<Request>();
  /** By request id. */
  readonly waiting = new Map<string, (answer?: Answer) => void>();

  /** Gives the game's version after the action. */
  async send(requestId: string, request: Request): Promise<number> {
    this.requests.push(request);
    const answer = await new Promise<Answer | undefined>((resolve) => this.waiting.set(requestId, resolve));
    this.waiting.delete(requestId);
    if (!answer) throw new MeydanError("UNREACHABLE", Code.Unavailable, "the stream closed before its answer");
    if (answer.failure) throw fromFailure(answer.failure);
    return answer.version;
  }

  close(): void {
    this.requests.close();
    for (const giveUp of this.waiting.values()) giveUp();
  }
}

export class Line {
  #outbox: Outbox | undefined;
  /** Until the stream's first message. */
  #opening: Rpc | undefined;
  /** The server then notices a dead link as soon as this client does. */
  readonly #heartbeatMs: number;

  constructor(private readonly caller: Caller) {
    this.#heartbeatMs = Math.min(Math.max(Math.round(caller.limits.silenceMs / 3), SHORTEST_HEARTBEAT_MS), LONGEST_HEARTBEAT_MS);
  }

  /** It ends with the signal. */
  async *open(transport: Transport, fields: FieldsOf<"watchGame">, options: Options): AsyncGenerator<WatchGameResponse, void> {
    const watch = { ...fields, heartbeat: durationFromMs(this.#heartbeatMs) };
    if (!this.caller.fallback.isOn) {
      this.#opening = "PlayGame";
      try {
        return yield* this.#play(transport, watch, options);
      } catch (failure) {
        const isFromService = !["UNREACHABLE", "UNSPECIFIED"].includes(toMeydanError(failure).reason);
        if (isFromService || options.signal.aborted || !this.#opening) throw failure;
        this.noteSilentFailure();
      }
    }
    this.#opening = "WatchGame";
    for await (const update of createClient(GameService, transport).watchGame(watch, options)) {
      this.#opening = undefined;
      yield update;
    }
  }

  /** For a failure without a word from the service. */
  noteSilentFailure(): void {
    if (this.#opening) this.caller.fallback.noteFailure(this.#opening);
    this.#opening = undefined;
  }

  /** Sends it on the stream if that is open, and otherwise as a call. Gives the game's version after it. */
  act<Name extends Action>(name: Name, fields: FieldsOf<Name>): Promise<number> {
    // Their responses all have the same fields.
    const method = GameService.method[name] as DescMethodUnary<DescMessage, typeof MakeMoveResponseSchema>;
    const request = repeatable(method, fields);
    // After a try that a stream has left waiting, the others are calls.
    let isLeftWaiting = false;
    return this.caller.call(async (transport, { signal, timeoutMs, headers }) => {
      if (!this.#outbox || isLeftWaiting) return (await transport.unary(method, signal, timeoutMs, headers, request)).message.state?.version ?? 0;
      isLeftWaiting = true;
      const sent = this.#outbox.send(String(request.requestId), { kind: { case: name, value: request } } as Request);
      return sent.finally(() => (isLeftWaiting = false));
    });
  }

  async *#play(transport: Transport, watch: FieldsOf<"watchGame">, options: Options): AsyncGenerator<WatchGameResponse, void> {
    const outbox = new Outbox();
    options.signal.addEventListener("abort", () => {
      if (this.#outbox === outbox) this.#outbox = undefined;
      outbox.close();
    });
    outbox.requests.push({ kind: { case: "watch", value: watch } });
    let lastHeartbeat = performance.now();
    for await (const { update, answers } of createClient(GameService, transport).playGame(outbox.requests, options)) {
      if (options.signal.aborted) return;
      [this.#outbox, this.#opening] = [outbox, undefined];
      // It goes in reply to a message, while the radio is awake anyway, and needs no timer that a browser could slow.
      if (performance.now() - lastHeartbeat >= this.#heartbeatMs / 2) {
        lastHeartbeat = performance.now();
        outbox.requests.push({});
      }
      for (const answer of answers) outbox.waiting.get(answer.requestId)?.(answer);
      if (update) yield update;
    }
  }
}

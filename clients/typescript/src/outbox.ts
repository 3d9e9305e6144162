import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Answer, PlayGameRequestSchema } from "./generated/meydan/v1/game_service_pb.js";
import { Queue } from "./queue.js";

export type PlayRequest = MessageInitShape<typeof PlayGameRequestSchema>;

/** The requests of one `PlayGame` stream. */
export class Outbox {
  readonly requests = new Queue<PlayRequest>();
  /** By request id. */
  readonly #waiting = new Map<string, (answer?: Answer) => void>();

  /** Undefined if the stream closes first. */
  ask(requestId: string, request: PlayRequest): Promise<Answer | undefined> {
    this.requests.push(request);
    return new Promise((resolve) => this.#waiting.set(requestId, resolve));
  }

  settle(answer: Answer): void {
    this.#waiting.get(answer.requestId)?.(answer);
    this.#waiting.delete(answer.requestId);
  }

  close(): void {
    this.requests.close();
    for (const giveUp of this.#waiting.values()) giveUp();
  }
}

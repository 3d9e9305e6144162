import { clone, create, type DescMessage, type DescMethodUnary, type DescService, type MessageInitShape, type MessageShape } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import type { Caller } from "./caller.js";
import { MeydanError } from "./errors.js";
import { AnalysisService } from "./generated/meydan/v1/analysis_service_pb.js";
import { GameService } from "./generated/meydan/v1/game_service_pb.js";
import { type CallOptions, checked } from "./options.js";

/** The most that `AnalyzeRequest.time_limit` may be. */
const LONGEST_ANALYSIS_MS = 10_000;

/** A service's calls, less its streams. Each is tried again until its outcome is known, or patience runs out. */
export type Calls<Service extends DescService> = {
  [Name in keyof Service["method"] as Service["method"][Name] extends { methodKind: "unary" } ? Name : never]: (
    request: MessageInitShape<Service["method"][Name]["input"]>,
    options?: CallOptions,
  ) => Promise<MessageShape<Service["method"][Name]["output"]>>;
};

export function callsOf<Service extends DescService>(service: Service, caller: Caller): Calls<Service> {
  const methods = service.methods.filter((method): method is DescMethodUnary => method.methodKind === "unary");
  const entries = methods.map((method) => [
    method.localName,
    async (init: MessageInitShape<DescMessage>, options: CallOptions = {}): Promise<unknown> => {
      const request = repeatable(method, init);
      const extraMs = method === AnalysisService.method.analyze ? LONGEST_ANALYSIS_MS : 0;
      const reply = await caller.call(
        (transport, { signal, timeoutMs, headers }) => transport.unary(method, signal, timeoutMs, headers, request),
        { ...checked(options, "signal"), extraMs },
      );
      return reply.message;
    },
  ]);
  return Object.fromEntries(entries) as Calls<Service>;
}

/** A copy with the id by which the service knows a repeat, unless the app has given one. */
export function repeatable(method: DescMethodUnary, init: MessageInitShape<DescMessage>): Record<string, unknown> {
  let request: Record<string, unknown>;
  try {
    request = clone(method.input, create(method.input, init));
  } catch (cause) {
    throw new MeydanError("INVALID_FIELD", Code.InvalidArgument, ConnectError.from(cause).rawMessage, { cause });
  }
  const idField = method === GameService.method.createGame ? "gameId" : "requestId";
  if (request[idField] === "") request[idField] = bytesToHex(randomBytes(16));
  return request;
}

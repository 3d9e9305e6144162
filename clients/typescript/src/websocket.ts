// Browsers cannot stream requests, so there `PlayGame` is a WebSocket.

import { create, type DescMessage, type DescMethodStreaming, fromBinary, type MessageInitShape, type MessageShape, toBinary } from "@bufbuild/protobuf";
import { Code, type Transport } from "@connectrpc/connect";
import { MeydanError, refusal } from "./errors.js";
import { Queue } from "./queue.js";

const NORMAL_CLOSURE = 1000;
/** A failure's close code is this plus its gRPC code. */
const FIRST_PRIVATE_CODE = 4000;
/** A close has no room for the delay, and this is the one that the server gives for a stream. */
const RETRY_AFTER_MS = 1000;

export function withWebSockets(baseUrl: string, others: Transport): Transport {
  return {
    unary: others.unary,
    async stream(method, signal, timeoutMs, headers, requests, context) {
      if (method.methodKind !== "bidi_streaming") return others.stream(method, signal, timeoutMs, headers, requests, context);
      const socket = open(`${baseUrl.replace(/^http/, "ws").replace(/\/?$/, "/")}${method.parent.typeName}/${method.name}`, new Headers(headers));
      signal?.addEventListener("abort", () => socket.close(NORMAL_CLOSURE));
      if (signal?.aborted) socket.close(NORMAL_CLOSURE);
      const message = exchange(socket, method, requests);
      return { stream: true, service: method.parent, method, header: new Headers(), trailer: new Headers(), message };
    },
  };
}

function open(url: string, headers: Headers): WebSocket {
  const bearer = headers.get("authorization")?.replace("Bearer ", "bearer.");
  try {
    return Object.assign(new WebSocket(url, bearer ? ["meydan.proto", bearer] : "meydan.proto"), { binaryType: "arraybuffer" });
  } catch {
    // The browser's own error would quote the token.
    throw new MeydanError("UNREACHABLE", Code.Unavailable, "no WebSocket could be opened");
  }
}

async function* exchange<In extends DescMessage, Out extends DescMessage>(
  socket: WebSocket,
  method: DescMethodStreaming<In, Out>,
  requests: AsyncIterable<MessageInitShape<In>>,
): AsyncGenerator<MessageShape<Out>, void> {
  const received = new Queue<ArrayBuffer>();
  socket.onmessage = ({ data }) => received.push(data);
  socket.onclose = (close) => received.close(close.code === NORMAL_CLOSURE ? undefined : fromClose(close));
  socket.onopen = async () => {
    for await (const request of requests) {
      if (socket.readyState === WebSocket.OPEN) socket.send(toBinary(method.input, create(method.input, request)));
    }
  };
  for await (const bytes of received) yield fromBinary(method.output, new Uint8Array(bytes));
}

function fromClose(close: CloseEvent): MeydanError {
  const code = close.code - FIRST_PRIVATE_CODE;
  const [, reason, message] = /^([A-Z_]+): (.*)$/s.exec(close.reason) ?? [];
  // A failure that has no reason has its code's name in that place.
  const hasNoReason = reason === undefined || ["UNAVAILABLE", "DEADLINE_EXCEEDED"].includes(reason);
  if (hasNoReason || !(code in Code)) return new MeydanError("UNREACHABLE", Code.Unavailable, message ?? `the WebSocket closed with ${close.code}`);
  return refusal(reason, code, message ?? "", {
    field: reason === "INVALID_FIELD" ? message?.split(":")[0] : undefined,
    retryAfterMs: reason === "LIMIT_REACHED" ? RETRY_AFTER_MS : undefined,
  });
}

import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { sleep } from "./dom";
import { GameService } from "./generated/meydan/v1/game_service_pb";

// Never taken from the page's address, or a link could send the token somewhere else.
const SERVER: string = import.meta.env.VITE_MEYDAN_URL ?? "http://127.0.0.1:50051";
const CALL_TIMEOUT_MS = 5000;
const LONGEST_PAUSE_MS = 3000;

export function setToken(token: string): void {
  sessionStorage.setItem("token", token.replace(/[^\w.-]/g, ""));
}

const bearer: Interceptor = (next) => (request) => {
  const token = sessionStorage.getItem("token");
  if (token) request.header.set("authorization", `Bearer ${token}`);
  return next(request);
};

export const games = createClient(GameService, createGrpcWebTransport({ baseUrl: SERVER, interceptors: [bearer] }));

/** The ErrorReason of a failure, or "" if it came from the network. */
export function reasonOf(error: unknown): string {
  for (const detail of ConnectError.from(error).details) {
    if (!("type" in detail) || detail.type !== "google.rpc.ErrorInfo") continue;
    const reader = new BinaryReader(detail.value);
    while (reader.pos < reader.len) {
      const [field, wireType] = reader.tag();
      if (field === 1) return reader.string();
      reader.skip(wireType);
    }
  }
  return "";
}

export function needsToken(error: unknown): boolean {
  return ConnectError.from(error).code === Code.Unauthenticated;
}

export function mayPass(error: unknown): boolean {
  return reasonOf(error) === "" || [Code.Unavailable, Code.ResourceExhausted].includes(ConnectError.from(error).code);
}

/** Grows with each failure, with jitter, so that a restarted replica is not met by everyone at once. */
export function backOff(failures: number): Promise<void> {
  return sleep(Math.min(100 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2));
}

/** Sends the very same request until its outcome is known. */
export async function untilSettled<T>(call: (options: { timeoutMs: number }) => Promise<T>, attempts: number): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await call({ timeoutMs: CALL_TIMEOUT_MS });
    } catch (error) {
      if (!mayPass(error) || failures >= attempts) throw error;
      await backOff(failures);
    }
  }
}

export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

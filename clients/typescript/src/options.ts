import type { MeydanError } from "./errors.js";
import type { TokenSource } from "./tokens.js";

export interface ClientOptions {
  /** Leave it out for a server without keys. */
  token?: TokenSource;
  /** For each try of a call, a stream's first message, and the token callback. 10 seconds by default. */
  callTimeoutMs?: number;
  /** For how long a call, or joining a game, is tried again. A minute by default. */
  patienceMs?: number;
  /** A stream that is quiet for this long is opened again. 45 seconds by default: three of the server's heartbeats. */
  silenceMs?: number;
  /** Hears of each failure that will be tried again, for a log. */
  onRetry?: (error: MeydanError) => void;
}

export interface CallOptions {
  /** Cancels the call, which then fails with `CLOSED`. */
  signal?: AbortSignal;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Only TypeScript's compiler would notice a misspelt option, and only in a literal. */
export function checked<Options extends object>(options: Options, ...known: (keyof Options & string)[]): Options {
  const unknown = Object.keys(options).find((name) => !(known as string[]).includes(name));
  if (unknown !== undefined) throw new TypeError(`there is no option ${JSON.stringify(unknown)}; the options are ${known.join(", ")}`);
  return options;
}

export const CLIENT_OPTIONS = ["token", "callTimeoutMs", "patienceMs", "silenceMs", "onRetry"] as const;

export function limitsOf(options: ClientOptions): { callTimeoutMs: number; patienceMs: number; silenceMs: number } {
  const { callTimeoutMs = 10_000, patienceMs = 60_000, silenceMs = 45_000 } = options;
  for (const [name, ms] of Object.entries({ callTimeoutMs, silenceMs })) {
    if (!(ms > 0 && ms <= LONGEST_TIMER_MS)) throw new RangeError(`${name} must be from 1 to ${LONGEST_TIMER_MS}`);
  }
  return { callTimeoutMs, patienceMs, silenceMs };
}

import type { MeydanError } from "./errors.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/** The pauses in one run of failures. They have jitter, so that what failed together does not retry together. */
export class Backoff {
  /** A token that is refused though it has not expired is renewed once in a run. */
  hasRenewed = false;
  #failures = 0;
  #since: number | undefined;

  /** A game's clock may cut the first try short. That doubles with each failure, for a link that is only slow. */
  limitOfTry(firstMs: number, longestMs: number): number {
    return Math.min(firstMs * 2 ** this.#failures, longestMs);
  }

  /** Undefined once the next try would come after `patienceMs`. */
  pauseAfter(error: MeydanError, patienceMs: number): number | undefined {
    this.#since ??= performance.now();
    const longest = Math.min(FIRST_PAUSE_MS * 2 ** this.#failures++, LONGEST_PAUSE_MS);
    const jittered = longest * (0.5 + Math.random() / 2);
    const pause = (error.retryAfterMs ?? 0) + jittered;
    return performance.now() - this.#since + pause <= patienceMs ? pause : undefined;
  }
}

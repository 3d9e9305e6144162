import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";

const USUAL_LIMIT_MS = 60_000;
const POLL_MS = 10;

/** A shorter limit, for a scenario that is expected to fail. Setting up keeps the usual one. */
export const waitLimitMs = new AsyncLocalStorage();

/** Gives the first truthy value of `look`. */
export async function until(what, look) {
  const end = performance.now() + (waitLimitMs.getStore() ?? USUAL_LIMIT_MS);
  for (;;) {
    const found = await look();
    if (found) return found;
    if (performance.now() > end) throw new Error(`gave up waiting until ${what}`);
    await sleep(POLL_MS);
  }
}

import type { Transport } from "@connectrpc/connect";
import type { Caller } from "./caller.js";
import { mayPass, toMeydanError } from "./errors.js";

/** A stream whose items come again until they are acknowledged. */
export interface Feed<Item> {
  open(transport: Transport, options: { signal: AbortSignal; headers: Headers }): AsyncIterable<Item[]>;
  acknowledge(item: Item): Promise<unknown>;
}

/** Handles one item at a time, and acknowledges each only after its handler has returned. */
export async function consume<Item>(caller: Caller, feed: Feed<Item>, handle: (item: Item) => unknown, signal?: AbortSignal): Promise<void> {
  for await (const { message } of caller.stream(feed.open, signal, () => Infinity)) {
    for (const item of message ?? []) {
      if (signal?.aborted) return;
      await handle(item);
      try {
        await feed.acknowledge(item);
      } catch (failure) {
        const error = toMeydanError(failure);
        if (error.reason === "CLOSED") return;
        if (!mayPass(error)) throw error;
      }
    }
  }
}

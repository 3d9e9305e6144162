import type { GameEvent } from "./generated/meydan/v1/event_pb";

/** Whether the seed has the hash that was published at the start, and gives every throw in the log. */
export async function throwsHold(seed: Uint8Array, seedHash: Uint8Array, log: GameEvent[]): Promise<boolean> {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", Uint8Array.from(seed)));
  if (hash.join() !== seedHash.join()) return false;
  const key = await crypto.subtle.importKey("raw", Uint8Array.from(seed), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const throws = log.flatMap((event) => (event.kind.case === "sticksThrown" ? [event.kind.value] : []));
  for (const [index, thrown] of throws.entries()) {
    const message = Uint8Array.of(...new Uint8Array(8), ...thrown.entropy);
    new DataView(message.buffer).setBigUint64(0, BigInt(index));
    const bits = new DataView(await crypto.subtle.sign("HMAC", key, message)).getUint8(0);
    if (thrown.open.join() !== [1, 2, 4, 8].map((bit) => (bits & bit) !== 0).join()) return false;
  }
  return true;
}

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, randomBytes } from "@noble/hashes/utils.js";
import { Actor, type GameEvent } from "./generated/meydan/v1/event_pb.js";
import type { Game, GameState } from "./generated/meydan/v1/game_pb.js";
import { type SticksThrown, Throw } from "./generated/meydan/v1/kos_pb.js";

/** `none` in a game without throws, and `pending` until its end reveals the seed. */
export type Fairness = "none" | "pending" | "verified" | "failed";

/** This device's share in a game's throws, and the check of them. */
export class ThrowCheck {
  readonly entropy: Uint8Array = randomBytes(16);
  /** The version from which this device first threw. */
  firstThrownAfter: number | undefined;

  judge(game: Game, state: GameState, events: readonly GameEvent[]): Fairness {
    if (game.seedHash.length === 0) return "none";
    if (state.status.case !== "outcome") return "pending";
    const { seed } = state.status.value;
    return areEqual(sha256(seed), game.seedHash) && this.#throwsHold(seed, events) ? "verified" : "failed";
  }

  #throwsHold(seed: Uint8Array, events: readonly GameEvent[]): boolean {
    const entropyOfSeat = new Map<number, Uint8Array>();
    const ownStart = this.firstThrownAfter ?? Infinity;
    let index = 0;
    let lastVersion = 0;
    for (const { kind, seat, version, actor } of events) {
      if (kind.case !== "sticksThrown") continue;
      const isOurs = actor === Actor.PLAYER && lastVersion <= ownStart && ownStart < version;
      // A seat keeps the first entropy that it sent, from whichever device.
      const entropy = entropyOfSeat.get(seat) ?? (isOurs ? this.entropy : kind.value.entropy);
      if (entropy.length > 0) entropyOfSeat.set(seat, entropy);
      if (!followsFrom(kind.value, seed, index++, entropy)) return false;
      lastVersion = version;
    }
    return true;
  }
}

function followsFrom(thrown: SticksThrown, seed: Uint8Array, index: number, entropy: Uint8Array): boolean {
  const counter = new Uint8Array(8);
  new DataView(counter.buffer).setUint32(4, index);
  const [bits = 0] = hmac(sha256, seed, concatBytes(counter, entropy));
  const open = [0, 1, 2, 3].map((stick) => ((bits >> stick) & 1) === 1);
  const result = open.filter(Boolean).length || Throw.ALTI;
  return areEqual(thrown.entropy, entropy) && thrown.open.join() === open.join() && thrown.result === result;
}

function areEqual(one: Uint8Array, other: Uint8Array): boolean {
  return bytesToHex(one) === bytesToHex(other);
}

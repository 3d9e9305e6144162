import { Code } from "@connectrpc/connect";
import { MeydanError } from "./errors.js";
import type { GameState } from "./generated/meydan/v1/game_pb.js";

/** Nobody chooses a move this soon after seeing the last one. */
const DOUBLE_TAP_MS = 300;

/** Lets one throw or move be made from each position, and no tap just after it shows. */
export class TapGuard {
  #playedFrom: GameState | undefined;
  #nextTapFrom = -Infinity;
  #nextPremoveFrom = -Infinity;

  begin(from: GameState, isTap: boolean): void {
    const isTooSoon = isTap && performance.now() < this.#nextTapFrom;
    if (this.isPlayingFrom(from) || isTooSoon) throw doubleTapError();
    this.#playedFrom = from;
    this.#nextPremoveFrom = isTap ? performance.now() + DOUBLE_TAP_MS : -Infinity;
  }

  checkPremove(): void {
    if (performance.now() < this.#nextPremoveFrom) throw doubleTapError();
  }

  /** The stream can show a move long before its reply comes. */
  see(state: GameState): void {
    if (this.#playedFrom && !this.isPlayingFrom(state)) this.end(this.#playedFrom, true);
  }

  end(from: GameState, mayHaveMoved: boolean): void {
    if (!this.isPlayingFrom(from)) return;
    this.#playedFrom = undefined;
    if (mayHaveMoved) this.#nextTapFrom = performance.now() + DOUBLE_TAP_MS;
  }

  isPlayingFrom({ version, tag }: GameState): boolean {
    return this.#playedFrom?.version === version && this.#playedFrom.tag === tag;
  }
}

function doubleTapError(): MeydanError {
  return new MeydanError("DOUBLE_TAP", Code.Aborted, "taken for a double tap; a program passes the state that it chose from");
}

/** So that a proxy which keeps `PlayGame` waiting does not delay every game's opening. */
const TIME_BY_CALLS_MS = 5 * 60_000;

/** The two ways to open a game's stream. */
export type Rpc = "PlayGame" | "WatchGame";

/** Whether a client's games go by `WatchGame` and calls, as behind a proxy that won't carry `PlayGame`. */
export class Fallback {
  #until = 0;

  get isOn(): boolean {
    return performance.now() < this.#until;
  }

  /** For an opening that got no word from the service. If `WatchGame` gets none either, the network is at fault. */
  noteFailure(of: Rpc): void {
    this.#until = of === "PlayGame" ? performance.now() + TIME_BY_CALLS_MS : 0;
  }
}

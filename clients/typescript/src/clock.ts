import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";

/** The server's time, carried forward on this device's monotonic clock. */
export class ServerClock {
  #offsetMs = 0;

  /** A message can be late but never early, so within one stream the time that is furthest on is the truest. */
  hear(serverTime: Timestamp | undefined, isNewStream: boolean): void {
    if (!serverTime) return;
    const offsetMs = timestampMs(serverTime) - performance.now();
    this.#offsetMs = isNewStream ? offsetMs : Math.max(offsetMs, this.#offsetMs);
  }

  msUntil(time: Timestamp): number {
    return Math.max(0, timestampMs(time) - (performance.now() + this.#offsetMs));
  }
}

// Keeps the network off a player's clock.

import { durationMs } from "@bufbuild/protobuf/wkt";
import type { GameEvent } from "./generated/meydan/v1/event_pb.js";
import type { Game, GameState } from "./generated/meydan/v1/game_pb.js";

/** Whether thinking counts from that event. `state` is the one that its message leads to. */
export function restartsThinking({ kind, seat }: GameEvent, state: GameState | undefined): boolean {
  if (kind.case === "seatChanged") return state?.status.case === "turn" && state.status.value.seat === seat;
  return ![undefined, "drawOffered", "drawDeclined", "clockAdjusted"].includes(kind.case);
}

/** How much of a round trip that seat's next move is not sure to be given back. */
export function uncoveredMs(roundTripMs: number, seat: number, game: Game, events: readonly GameEvent[]): number {
  // A timeout waits for a move only once its seat has sent a think time.
  const hasSent = events.some((event) => event.seat === seat && event.lag);
  const allowance = game.clock?.lagAllowance;
  return Math.max(0, roundTripMs - (hasSent && allowance ? durationMs(allowance) : 0));
}

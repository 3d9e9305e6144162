// How soon a game's stream notices a dead link.

import type { Game } from "./generated/meydan/v1/game_pb.js";

const SHORTEST_HEARTBEAT_MS = 1000;
const LONGEST_HEARTBEAT_MS = 24 * 3_600_000;
const HEARTBEATS_MISSED = 3;
/** Less than that, to leave time for connecting again. */
const HEARTBEATS_MISSED_ON_A_CLOCK = 2.5;
/** So a dead link goes unnoticed for under a hundredth of a player's time, or three seconds. */
const HEARTBEATS_A_CLOCK = 300n;

export interface Pace {
  /** Both ways, so that the server notices a dead link as soon as this client does. */
  readonly heartbeatMs: number;
  /** What the game's clock cuts the silence and a first try down to. */
  readonly limitMs: number;
}

export function usualPace(silenceMs: number): Pace {
  const heartbeatMs = Math.max(Math.round(silenceMs / HEARTBEATS_MISSED), SHORTEST_HEARTBEAT_MS);
  return { heartbeatMs: Math.min(heartbeatMs, LONGEST_HEARTBEAT_MS), limitMs: Infinity };
}

/** For a player of that game. It is never slower than the usual one. */
export function paceIn(game: Game | undefined, usual: Pace): Pace {
  // A server that shows no allowance is too old to take a request for heartbeats.
  if (!game?.clock?.lagAllowance) return usual;
  const seconds = (game.clock.turnTime?.seconds ?? 0n) + (game.clock.bank?.seconds ?? 0n);
  const heartbeatMs = Math.max(1000 * Number(seconds / HEARTBEATS_A_CLOCK), SHORTEST_HEARTBEAT_MS);
  return heartbeatMs < usual.heartbeatMs ? { heartbeatMs, limitMs: heartbeatMs * HEARTBEATS_MISSED_ON_A_CLOCK } : usual;
}

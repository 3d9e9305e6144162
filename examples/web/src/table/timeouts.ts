import { Actor, type GameEvent } from "meydan-client";

/** For the seat whose turn it is. Only a turn that the player has finished starts the count again. */
export function timeoutsInARow(events: readonly GameEvent[], seat: number): number {
  const timeouts = new Set<number>();
  const plays = events.filter(({ kind }) => ["pitSown", "sticksThrown", "erMoved", "rightsWaived", "setEnded"].includes(kind.case ?? ""));
  plays.forEach((play, index) => {
    if (play.seat !== seat) return;
    // Each sowing is a turn. A turn of throws and moves lasts until another seat plays.
    const endsTurn = play.kind.case === "pitSown" || (plays[index + 1]?.seat ?? seat) !== seat;
    if (play.actor === Actor.CLOCK) timeouts.add(play.tag);
    else if (play.actor === Actor.PLAYER && endsTurn) timeouts.clear();
  });
  return timeouts.size;
}

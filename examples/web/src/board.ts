import type { GameEvent } from "./generated/meydan/v1/event_pb";
import type { Move, Turn } from "./generated/meydan/v1/game_pb";
import type { Update } from "./session";

/** A board knows no rules. It draws the state, and offers the moves that the state lists. */
export interface Board {
  readonly root: HTMLElement;
  /** What goes under the lower player's name. */
  readonly tray: HTMLElement;
  /** `turn` is set only when the viewer may act. */
  show(update: Update, turn: Turn | undefined): void;
  animate(event: GameEvent): Promise<void>;
}

export interface Controls {
  move(move: Move): void;
  throwSticks(): void;
}

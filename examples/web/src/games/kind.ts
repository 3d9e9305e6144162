// What the page asks of a game. It knows no rules: the service sends the legal moves, and events say what each did.

import type { Game, GameEvent, GameState, Move, Outcome, Side, Turn } from "meydan-client";
import type { JSX } from "preact";
import type { GameName } from "../club";
import type { Names } from "../seats";

/** One picture of an animation, and how long it stays. */
export interface Frame<Scene> {
  scene: Scene;
  ms: number;
}

/** A sentence of the game's story. */
export interface Line {
  text: string;
  isNotable?: boolean;
}

export interface Voice {
  game: Game;
  names: Names;
  /** Whoever really made the event, who may be the clock or a stand-in. */
  who: string;
}

export interface Controls {
  /** Set while the player may act. */
  turn: Turn | undefined;
  /** It changes with each throw or move, and not with a draw offer or the like. */
  position: number;
  /** The move that is on its way. */
  sending: Move | undefined;
  /** The move that will be made as soon as the turn comes. */
  premove: Move | undefined;
  move(move: Move | undefined): void;
  throwSticks(): void;
  /** Set while the player may choose a premove, or take it back. */
  choosePremove: ((move: Move | undefined) => void) | undefined;
}

export interface BoardProps<Scene> {
  scene: Scene;
  /** The side that sits nearest. */
  viewer: Side;
  names: Names;
  /** Unset for a board that is only looked at. */
  controls?: Controls;
  /** In a review: what happened next, and the move that would have been better. */
  next?: GameEvent;
  better?: Move;
}

/** A `Scene` is all that a board draws. */
export interface GameKind<Scene = unknown> {
  name: GameName;
  title: string;
  /** The state's position, with the marks that `last` has of the latest move. */
  sceneOf(state: GameState, last?: Scene): Scene;
  opening(created: GameEvent): Scene;
  /** Ends with the scene after the event. Empty for an event off the board. */
  frames(before: Scene, event: GameEvent, next: GameEvent | undefined): Frame<Scene>[];
  tell(before: Scene, event: GameEvent, voice: Voice): Line[];
  /** Whether a review stops at the event. */
  isMove(event: GameEvent): boolean;
  moveText(move: Move): string;
  /** A review rounds losses to this, and calls a smaller one no mistake. */
  smallestLoss: number;
  /** What a side's plate says of how it stands. */
  tally(scene: Scene, side: Side, game: Game, outcome?: Outcome): string;
  /** Such as "Set 2 of 3". */
  stage(scene: Scene, game: Game): string;
  /** What a player who looked away should still be told, such as how the last set went. */
  recap?(scene: Scene, viewer: Side, names: Names): string | undefined;
  /** How the points came about, where the board does not show it. */
  explain?(game: Game, state: GameState, outcome: Outcome, names: Names): string[];
  /** What this game's options add to the rules, or change. */
  ownRules(game: Game): string[];
  tip(scene: Scene, turn: Turn): string;
  Board(props: BoardProps<Scene>): JSX.Element;
  /** What lies beside the board. */
  Tray?(props: BoardProps<Scene>): JSX.Element;
}

// What the page and the club say to each other. The page imports this file too, so it imports nothing.

export const GAMES = ["mangala", "kos"] as const;
export type GameName = (typeof GAMES)[number];

export const CLOCKS = ["none", "tenSeconds", "thirtySeconds", "threeMinutes", "tenMinutes", "day"] as const;
export type ClockName = (typeof CLOCKS)[number];

const LONGEST_NAME = 30;
export const MOST_NAMES_A_CALL = 100;
export const GROUP_PATTERN = /^[\w.:-]{1,128}$/;
/** How often the page calls `attend` or `seek`. */
export const POLL_MS = 1000;

/** What the form for a new game asks for. */
export interface Terms {
  game: GameName;
  /** The seats after the host's: a friend who is still to come, or a bot's `BotLevel`. */
  others: ("friend" | number)[];
  clock: ClockName;
  sets: number;
  /** A `Leftover`. */
  leftover: number;
  group: string;
}

export interface Rating {
  game: GameName;
  rating: number;
  games: number;
}

interface Me {
  id: string;
  /** Empty until the visitor has given one. */
  name: string;
  /** For Meydan. */
  token: string;
}

export interface InvitedSeat {
  /** Unset for a bot, and while the seat is open. */
  player?: { id: string; name: string; hasAccepted: boolean; isHere: boolean };
  bot?: number;
}

/** A game that has yet to be created. The game gets the same id. */
export interface Invitation {
  id: string;
  /** While it is `starting`, its game may exist already. */
  status: "open" | "starting" | "started" | "calledOff";
  host: { id: string; name: string };
  game: GameName;
  /** Unset for the rematch of a game that another backend made. */
  clock?: ClockName;
  seats: InvitedSeat[];
  isRematch: boolean;
  /** It is played in one sitting, so it starts only while all its players are looking at it. */
  isLive: boolean;
}

export type Progress = Pick<Invitation, "id" | "status">;

/** Each is a POST of JSON to `/api/NAME`. The visitor is known by a cookie, which `enter` gives. */
export interface Calls {
  enter(request: object): Me;
  rename(request: { name: string }): void;
  names(request: { ids: string[] }): [id: string, name: string][];
  ratings(request: object): { mine: Rating[]; leaders: (Rating & { name: string })[] };

  makeDeviceLink(request: object): { code: string };
  readDeviceLink(request: { code: string }): { id: string; name: string };
  useDeviceLink(request: { code: string }): void;

  invite(request: Terms): Progress;
  rematch(request: { gameId: string }): Progress;
  /** The visitor's open invitations. */
  invitations(request: object): Invitation[];
  /** Says that the visitor is looking at the invitation. */
  attend(request: { id: string }): Invitation;
  /** Takes an open seat, or agrees to the one that a rematch has kept for the visitor. */
  accept(request: { id: string; seat: number }): Invitation;
  /** Frees the visitor's seat. If they are the host, or it is a rematch, that calls the game off. It fails once the game may exist. */
  leave(request: { id: string }): void;

  /** Keeps the visitor in the queue for a rated game, until it gives that game. */
  seek(request: { game: GameName }): { gameId?: string };
  stopSeeking(request: object): void;
}

export type Request<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
export type Reply<Name extends keyof Calls> = ReturnType<Calls[Name]>;

/** The `reason` of a call that failed. */
export type Reason =
  | "BAD_REQUEST"
  | "NO_IDENTITY"
  | "DEVICE_LINK_GONE"
  | "INVITATION_GONE"
  | "SEAT_TAKEN"
  | "NOT_SEATED"
  | "GAME_NOT_FOUND"
  | "GAME_RUNNING"
  | "TOO_MANY_CALLS"
  | "TOO_MANY_INVITATIONS"
  | "TOO_MANY_NEW_GAMES"
  | "TOO_MANY_RUNNING_GAMES"
  | "MAINTENANCE"
  | "UNREACHABLE";

export class ClubError extends Error {
  constructor(
    readonly reason: Reason,
    message: string = reason,
  ) {
    super(message);
  }
}

/** The same name, however it was typed. */
export function tidyName(typed: string): string {
  return typed.normalize().replace(/\s+/g, " ").trim();
}

/** For a tidy name. Marks that change the direction of text would garble the sentence around it. */
export function faultOfName(name: string): "missing" | "unprintable" | "tooLong" | undefined {
  if (!/[^\p{Default_Ignorable_Code_Point} ]/u.test(name)) return "missing";
  if (/[\p{Cc}\p{Cs}\p{Bidi_Control}]/u.test(name)) return "unprintable";
  return [...name].length > LONGEST_NAME ? "tooLong" : undefined;
}

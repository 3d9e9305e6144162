// The form's choices, and what they ask of the club.

import { BotLevel, Leftover } from "meydan-client";
import type { Place } from "../address";
import type { Progress, Terms } from "../club";

/** "anyone" is whoever else asks for a rated game. */
export const OPPONENTS = ["friend", "anyone", BotLevel.EASY, BotLevel.MEDIUM, BotLevel.HARD, BotLevel.EXPERT] as const;

export interface Choice extends Omit<Terms, "others"> {
  /** Unset until it is typed. */
  name?: string;
  opponent: (typeof OPPONENTS)[number];
  hasTeams: boolean;
  isMyPartnerAFriend: boolean;
  isTheirPartnerAFriend: boolean;
  showsMore: boolean;
}

export const USUAL_CHOICE: Choice = {
  game: "mangala",
  opponent: BotLevel.EASY,
  clock: "none",
  sets: 1,
  leftover: Leftover.OWNER,
  hasTeams: false,
  isMyPartnerAFriend: true,
  isTheirPartnerAFriend: true,
  group: "",
  showsMore: false,
};

export function termsOf({ game, opponent, hasTeams, isMyPartnerAFriend, isTheirPartnerAFriend, clock, sets, leftover, group }: Choice): Terms {
  const isAgainstBot = typeof opponent === "number";
  const bot = isAgainstBot ? opponent : BotLevel.MEDIUM;
  const areFriends = game === "kos" && hasTeams ? [!isAgainstBot, isMyPartnerAFriend, !isAgainstBot && isTheirPartnerAFriend] : [!isAgainstBot];
  return { game, others: areFriends.map((isFriend) => (isFriend ? "friend" : bot)), clock, sets, leftover, group: group.trim() };
}

export function placeOf({ id, status }: Progress): Place {
  return { page: status === "started" ? "game" : "invitation", name: id };
}

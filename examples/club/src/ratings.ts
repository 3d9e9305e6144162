// Only the results are stored. Ratings are worked out from them, so an annulled game leaves no trace in later ones.

import { type GameResult, Verdict } from "meydan-client/node";
import { type Rating as Skill, rate, rating as newSkill } from "openskill";
import { type GameName, GAMES, type Rating } from "./contract.js";
import type { Database } from "./database.js";
import { playerIn, playersOf } from "./terms.js";

/** It makes a newcomer's 25 the familiar 1500. */
const POINTS_A_SKILL = 60;
/** Where each side came, by verdict. A void game has no entry. */
const RANKS: Partial<Record<Verdict, number[]>> = { [Verdict.FIRST_WON]: [1, 2], [Verdict.SECOND_WON]: [2, 1], [Verdict.DRAW]: [1, 1] };

interface Result {
  game: GameName;
  first: string;
  second: string;
  verdict: Verdict;
}

interface Standing {
  skill: Skill;
  games: number;
}

export class Ratings {
  /** By member. */
  readonly #standings: Record<GameName, Map<string, Standing>> = { mangala: new Map(), kos: new Map() };

  constructor(private readonly database: Database) {
    this.#replay();
  }

  /** A result can come twice, and its annulment can come before it. */
  record({ game, outcome, seats, annulment }: GameResult): void {
    if (!game?.rated || !game.setup.case || !outcome || !RANKS[outcome.verdict]) return;
    const [first, second] = playersOf(game);
    const didBothPlay = seats.every(({ occupant, ownTurns }, index) => ownTurns > 0 && playerIn(occupant) === playerIn(game.seats[index]));
    if (game.seats.length !== 2 || !first || !second || !didBothPlay) return;

    const result = { game: game.setup.case, first, second, verdict: outcome.verdict };
    const store = this.database.prepare(`
      INSERT INTO results (uid, game, first, second, verdict, is_annulled) VALUES (:uid, :game, :first, :second, :verdict, :isAnnulled)
      ON CONFLICT (uid) DO UPDATE SET is_annulled = 1 WHERE excluded.is_annulled AND NOT is_annulled`);
    const isNews = store.run({ ...result, uid: game.uid, isAnnulled: annulment ? 1 : 0 }).changes > 0;
    if (!isNews) return;
    if (annulment) this.#replay();
    else this.#apply(result);
  }

  of(member: string): Rating[] {
    return GAMES.flatMap((game) => {
      const standing = this.#standings[game].get(member);
      return standing ? ratingOf(game, standing) : [];
    });
  }

  leaders(game: GameName, count: number): (Rating & { member: string })[] {
    const all = [...this.#standings[game]].map(([member, standing]) => ({ member, ...ratingOf(game, standing) }));
    return all.sort((one, other) => other.rating - one.rating).slice(0, count);
  }

  #replay(): void {
    GAMES.forEach((game) => this.#standings[game].clear());
    const counted = this.database.prepare<[], Result>("SELECT game, first, second, verdict FROM results WHERE NOT is_annulled ORDER BY number");
    for (const result of counted.iterate()) this.#apply(result);
  }

  #apply({ game, first, second, verdict }: Result): void {
    const standings = this.#standings[game];
    const players = [first, second].map((member) => ({ member, ...(standings.get(member) ?? { skill: newSkill(), games: 0 }) }));
    const teams = rate(players.map(({ skill }) => [skill]), { rank: RANKS[verdict] });
    players.forEach(({ member, skill, games }, side) => standings.set(member, { skill: teams[side]?.[0] ?? skill, games: games + 1 }));
  }
}

function ratingOf(game: GameName, { skill, games }: Standing): Rating {
  return { game, rating: Math.round(skill.mu * POINTS_A_SKILL), games };
}

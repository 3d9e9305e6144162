// How many games one member may ask for.

import type { Client, Game } from "meydan-client/node";
import { ClubError } from "./contract.js";
import type { Database } from "./database.js";

const HOUR_MS = 3_600_000;
const MOST_NEW_GAMES_AN_HOUR = 60;
/** It is one page of `ListGames`. */
const MOST_RUNNING_GAMES = 100;

export class Allowance {
  constructor(
    private readonly database: Database,
    private readonly meydan: Client,
  ) {}

  /** Fails unless the member may have one more game. Returns those that they are playing. */
  async checkRunning(member: string): Promise<Game[]> {
    const { games } = await this.meydan.games.listGames({ playerId: member, activeOnly: true, pageSize: MOST_RUNNING_GAMES });
    if (games.length >= MOST_RUNNING_GAMES) throw new ClubError("TOO_MANY_RUNNING_GAMES");
    return games.flatMap(({ game }) => game ?? []);
  }

  checkHour(member: string): void {
    const count = this.database.prepare<[string, number], number>("SELECT count(*) FROM new_games WHERE member = ? AND time > ?");
    if ((count.pluck().get(member, Date.now() - HOUR_MS) ?? 0) >= MOST_NEW_GAMES_AN_HOUR) throw new ClubError("TOO_MANY_NEW_GAMES");
  }

  /** Counts a game or an invitation toward the member's hour. */
  count(member: string): void {
    this.database.prepare("INSERT INTO new_games VALUES (?, ?)").run(member, Date.now());
  }

  sweep(): void {
    this.database.prepare("DELETE FROM new_games WHERE time <= ?").run(Date.now() - HOUR_MS);
  }
}

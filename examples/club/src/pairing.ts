// The queue for quick rated games. It lives in memory, since the pages that wait in it call again each second.

import { randomInt, randomUUID } from "node:crypto";
import type { Client } from "meydan-client/node";
import type { Allowance } from "./allowance.js";
import { type GameName, POLL_MS } from "./contract.js";
import { ratedGame } from "./terms.js";

/** A member leaves the queue this long after their page's last call. */
const WAITING_MS = 2.5 * POLL_MS;

export class Pairing {
  /** The longest waiting first. */
  readonly #queue = new Map<string, { game: GameName; seen: number }>();
  /** Members about whom Meydan is being asked. They stay out of the queue meanwhile, so nobody is paired twice. */
  readonly #busy = new Map<string, { hasStopped: boolean }>();

  constructor(
    private readonly meydan: Client,
    private readonly allowance: Allowance,
  ) {}

  /** Returns the member's running rated game, once they have one. */
  async seek(member: string, game: GameName): Promise<string | undefined> {
    for (const [other, { seen }] of this.#queue) if (Date.now() - seen > WAITING_MS) this.#queue.delete(other);
    const waiting = this.#queue.get(member);
    if (waiting) waiting.seen = Date.now();
    if (waiting?.game === game || this.#busy.has(member)) return undefined;
    return this.#outOfQueue(member, () => this.#join(member, game));
  }

  stopSeeking(member: string): void {
    this.#queue.delete(member);
    if (this.#busy.has(member)) this.#busy.set(member, { hasStopped: true });
  }

  async #join(member: string, game: GameName): Promise<string | undefined> {
    const running = (await this.allowance.checkRunning(member)).find(({ rated }) => rated);
    if (running) return running.gameId;
    if (this.#busy.get(member)?.hasStopped) return undefined;
    this.allowance.checkHour(member);

    // A club is small, so whoever is waiting is a better opponent than none.
    const [opponent] = [...this.#queue].find(([, waiting]) => waiting.game === game) ?? [];
    if (!opponent) return void this.#queue.set(member, { game, seen: Date.now() });
    const players = randomInt(2) ? [member, opponent] : [opponent, member];
    const request = ratedGame(randomUUID(), game, players);
    await this.#outOfQueue(opponent, () => this.meydan.games.createGame(request));
    players.forEach((player) => this.allowance.count(player));
    return request.gameId;
  }

  async #outOfQueue<Result>(member: string, work: () => Promise<Result>): Promise<Result> {
    this.#queue.delete(member);
    this.#busy.set(member, { hasStopped: false });
    try {
      return await work();
    } finally {
      this.#busy.delete(member);
    }
  }
}

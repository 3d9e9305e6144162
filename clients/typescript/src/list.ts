import { create } from "@bufbuild/protobuf";
import { Code, createClient } from "@connectrpc/connect";
import type { Caller, Connection } from "./caller.js";
import { mayPass, type MeydanError, toMeydanError } from "./errors.js";
import { GameService, type ListedGame, ListedGameSchema } from "./generated/meydan/v1/game_service_pb.js";

export type Subject = { playerId: string } | { group: string };

export interface GameList {
  running: readonly ListedGame[];
  /** The games that have started, changed or ended since the last list. */
  changed: readonly ListedGame[];
  /** The uids of games that can no longer be read, and so have left the list without an ending. */
  gone: readonly string[];
  connection: Connection;
  /** Why it is `reconnecting`. */
  error?: MeydanError;
}

export class Follower {
  /** By uid. */
  readonly #running = new Map<string, ListedGame>();
  readonly #changed = new Map<string, ListedGame>();
  readonly #gone: string[] = [];
  /** A new stream says nothing of the games that ended before it opened. */
  #unconfirmed = new Map<string, ListedGame>();

  constructor(
    private readonly caller: Caller,
    private readonly subject: Subject,
    private readonly signal: AbortSignal | undefined,
  ) {}

  async *lists(): AsyncGenerator<GameList, void> {
    const subject =
      "group" in this.subject ? { case: "group" as const, value: this.subject.group } : { case: "playerId" as const, value: this.subject.playerId };
    const items = this.caller.stream(
      (transport, options) => createClient(GameService, transport).followGames({ subject }, options),
      this.signal,
      () => Infinity,
    );
    let isLive = false;
    for await (const item of items) {
      if (!item.message) {
        isLive = false;
        yield this.#list(item.connection, item.error);
        continue;
      }
      if (item.isFirst) this.#unconfirmed = new Map(this.#running);
      item.message.games.forEach((listed) => this.#note(listed));
      if (!item.message.caughtUp) continue;
      await this.#lookUpUnconfirmed();
      if (!isLive || this.#changed.size > 0 || this.#gone.length > 0) yield this.#list("live");
      isLive = true;
    }
  }

  #list(connection: Connection, error?: MeydanError): GameList {
    const changed = [...this.#changed.values()];
    this.#changed.clear();
    return { running: [...this.#running.values()], changed, gone: this.#gone.splice(0), connection, error };
  }

  #note(listed: ListedGame): void {
    const uid = listed.game?.uid ?? "";
    const known = this.#running.get(uid)?.state;
    this.#unconfirmed.delete(uid);
    if (known && known.version === listed.state?.version && known.tag === listed.state.tag) return;
    this.#changed.set(uid, listed);
    if (this.#belongs(listed)) this.#running.set(uid, listed);
    else this.#running.delete(uid);
  }

  #belongs({ state }: ListedGame): boolean {
    const { subject } = this;
    const isSeated = "group" in subject || state?.seats.some((seat) => seat.occupant?.occupant.value === subject.playerId);
    return state?.status.case !== "outcome" && isSeated === true;
  }

  /** One try, so that the list is not held up. What is left waits for the next message. */
  async #lookUpUnconfirmed(): Promise<void> {
    for (const [uid, { game }] of this.#unconfirmed) {
      try {
        const found = await this.caller.call(
          (transport, options) => createClient(GameService, transport).getState({ gameId: game?.gameId }, options),
          { signal: this.signal, patienceMs: 0 },
        );
        if (found.game?.uid === uid) this.#note(create(ListedGameSchema, { game: found.game, state: found.state, annulment: found.annulment }));
      } catch (failure) {
        const error = toMeydanError(failure);
        if (mayPass(error) || error.code === Code.Unauthenticated || error.reason === "CLOSED") return;
      }
      if (!this.#unconfirmed.delete(uid)) continue;
      this.#running.delete(uid);
      this.#gone.push(uid);
    }
  }
}

// An invitation is a request for a game that still lacks players. No game, and so no clock, exists until they have all come.

import { create, fromJsonString, toJsonString } from "@bufbuild/protobuf";
import { type Client, type CreateGameRequest, CreateGameRequestSchema, MeydanError, type Seat, SeatSchema } from "meydan-client/node";
import type { Allowance } from "./allowance.js";
import { ClubError, type Invitation, type InvitedSeat, POLL_MS, type Progress } from "./contract.js";
import type { Database } from "./database.js";
import type { Members } from "./members.js";
import { clockNameOf, isLive, playerIn, playersOf, seatFor } from "./terms.js";

const MOST_OPEN_A_HOST = 10;
const MOST_LISTED = 50;
const KEPT_MS = 7 * 86_400_000;
/** A member is here for this long after their page's last call. */
const HERE_MS = 3 * POLL_MS;

interface Row {
  host: string;
  request: string;
  is_rematch: number;
  status: Invitation["status"];
}

export class Invitations {
  /** By `visitKey`. A restart empties it, and the pages' next calls fill it again. */
  readonly #lastSeen = new Map<string, number>();
  /** The games that Meydan is being asked to create. */
  readonly #starting = new Map<string, Promise<void>>();

  constructor(
    private readonly database: Database,
    private readonly meydan: Client,
    private readonly members: Members,
    private readonly allowance: Allowance,
  ) {}

  /** It takes the place of one with the same id that was called off. A game against bots needs none, and starts at once. */
  async open(host: string, request: CreateGameRequest, isRematch: boolean): Promise<Progress> {
    const { database } = this;
    const id = request.gameId;
    this.allowance.checkHour(host);
    if (request.seats.filter((seat) => seat.occupant.case !== "bot").length === 1) {
      this.allowance.count(host);
      await this.meydan.games.createGame(request);
      return { id, status: "started" };
    }

    const countOpen = database.prepare<[string], number>("SELECT count(*) FROM invitees JOIN invitations ON id = invitation WHERE member = ? AND host = member AND status = 'open'");
    if ((countOpen.pluck().get(host) ?? 0) >= MOST_OPEN_A_HOST) throw new ClubError("TOO_MANY_INVITATIONS");
    database.transaction(() => {
      this.allowance.count(host);
      database.prepare("DELETE FROM invitations WHERE id = ? AND status = 'calledOff'").run(id);
      database.prepare("INSERT INTO invitations VALUES (?, ?, ?, ?, 'open', ?)").run(id, host, toJsonString(CreateGameRequestSchema, request), Number(isRematch), Date.now());
      for (const player of playersOf(request)) database.prepare("INSERT INTO invitees VALUES (?, ?, ?)").run(id, player, Number(player === host));
    })();
    return this.attend(host, id);
  }

  /** A member who has a seat already agrees to that one. */
  accept(member: string, id: string, seat: number): Promise<Invitation> {
    const { status, request } = this.#read(id);
    if (status === "calledOff") throw new ClubError("INVITATION_GONE");
    if (this.#hasAccepted(member, id)) return this.attend(member, id);
    if (!playersOf(request).includes(member)) {
      const wanted = request.seats[seat - 1];
      if (!wanted || wanted.occupant.case) throw new ClubError("SEAT_TAKEN");
      request.seats[seat - 1] = seatFor(member);
    }
    this.allowance.checkHour(member);
    this.database.transaction(() => {
      this.allowance.count(member);
      this.#storeSeats(request);
      this.database.prepare("REPLACE INTO invitees VALUES (?, ?, 1)").run(id, member);
    })();
    return this.attend(member, id);
  }

  /** Notes that the member is here, and creates the game if it was waiting for nobody else. */
  async attend(member: string, id: string): Promise<Invitation> {
    if (playersOf(this.#read(id).request).includes(member)) this.#lastSeen.set(visitKey(member, id), Date.now());
    await this.#startIfDue(id);
    return this.#view(id);
  }

  async leave(member: string, id: string): Promise<void> {
    // If Meydan refuses a start that is under way, it is not too late.
    await this.#starting.get(id)?.catch(() => {});
    const { request, status, host, is_rematch } = this.#read(id);
    if (!playersOf(request).includes(member)) throw new ClubError("NOT_SEATED");
    if (status === "calledOff") return;
    if (status !== "open") throw new ClubError("GAME_RUNNING");
    if (member === host || is_rematch) return this.#setStatus(id, "calledOff");
    this.database.transaction(() => {
      this.#storeSeats({ ...request, seats: request.seats.map((seat) => (playerIn(seat) === member ? create(SeatSchema) : seat)) });
      this.database.prepare("DELETE FROM invitees WHERE invitation = ? AND member = ?").run(id, member);
    })();
  }

  stands(id: string): boolean {
    return this.database.prepare("SELECT 1 FROM invitations WHERE id = ? AND status != 'calledOff'").get(id) !== undefined;
  }

  openFor(member: string): Invitation[] {
    const list = "SELECT id FROM invitees JOIN invitations ON id = invitation WHERE member = ? AND status IN ('open', 'starting') ORDER BY created DESC LIMIT ?";
    return this.database.prepare<[string, number], string>(list).pluck().all(member, MOST_LISTED).map((id) => this.#view(id));
  }

  sweep(): void {
    this.database.prepare("DELETE FROM invitations WHERE created < ?").run(Date.now() - KEPT_MS);
    for (const [key, seen] of this.#lastSeen) if (Date.now() - seen >= HERE_MS) this.#lastSeen.delete(key);
    // After maintenance or an outage, a game can be due with nobody looking at it. What fails here waits for the next sweep.
    const waiting = this.database.prepare<[], string>("SELECT id FROM invitations WHERE status IN ('open', 'starting')");
    for (const id of waiting.pluck().all()) this.#startIfDue(id).catch(() => {});
  }

  #view(id: string): Invitation {
    const { host, request, is_rematch, status } = this.#read(id);
    const describe = (seat: Seat): InvitedSeat => {
      const member = playerIn(seat);
      if (!member) return seat.occupant.case === "bot" ? { bot: seat.occupant.value } : {};
      const isHere = Date.now() - (this.#lastSeen.get(visitKey(member, id)) ?? 0) < HERE_MS;
      return { player: { ...this.members.describe(member), hasAccepted: this.#hasAccepted(member, id), isHere } };
    };
    return {
      id,
      status,
      host: this.members.describe(host),
      game: request.setup.case ?? "mangala",
      clock: clockNameOf(request),
      seats: request.seats.map(describe),
      isRematch: is_rematch === 1,
      isLive: isLive(request),
    };
  }

  async #startIfDue(id: string): Promise<void> {
    const { request, status } = this.#read(id);
    const isReady = ({ player, bot }: InvitedSeat): boolean => (player ? player.hasAccepted && (player.isHere || !isLive(request)) : bot !== undefined);
    const isDue = status === "starting" || (status === "open" && this.#view(id).seats.every(isReady));
    if (isDue && !this.#starting.has(id)) this.#starting.set(id, this.#start(request, status).finally(() => this.#starting.delete(id)));
    await this.#starting.get(id);
  }

  /** If either process dies meanwhile, the next try sends the same request, and Meydan still makes only one game. */
  async #start(request: CreateGameRequest, statusBefore: Invitation["status"]): Promise<void> {
    this.#setStatus(request.gameId, "starting");
    try {
      await this.meydan.games.createGame(request);
    } catch (error) {
      if (error instanceof MeydanError && !error.isOutcomeUnknown) this.#setStatus(request.gameId, statusBefore);
      throw error;
    }
    this.#setStatus(request.gameId, "started");
  }

  #setStatus(id: string, status: Invitation["status"]): void {
    this.database.prepare("UPDATE invitations SET status = ? WHERE id = ?").run(status, id);
  }

  #storeSeats(request: CreateGameRequest): void {
    this.database.prepare("UPDATE invitations SET request = ? WHERE id = ?").run(toJsonString(CreateGameRequestSchema, request), request.gameId);
  }

  #hasAccepted(member: string, id: string): boolean {
    return this.database.prepare("SELECT 1 FROM invitees WHERE invitation = ? AND member = ? AND has_accepted").get(id, member) !== undefined;
  }

  #read(id: string): Omit<Row, "request"> & { request: CreateGameRequest } {
    const row = this.database.prepare<[string], Row>("SELECT host, request, is_rematch, status FROM invitations WHERE id = ?").get(id);
    if (!row) throw new ClubError("INVITATION_GONE");
    return { ...row, request: fromJsonString(CreateGameRequestSchema, row.request) };
  }
}

function visitKey(member: string, id: string): string {
  return `${id} ${member}`;
}

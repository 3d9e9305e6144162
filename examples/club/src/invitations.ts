// An invitation is a request for a game that still lacks players. No game, and so no clock, exists until they have all come.

import { fromJsonString, toJsonString } from "@bufbuild/protobuf";
import { type Client, type CreateGameRequest, CreateGameRequestSchema, type Seat } from "meydan-client/node";
import type { Allowance } from "./allowance.js";
import { ClubError, type Invitation, type InvitedSeat, POLL_MS } from "./contract.js";
import type { Database } from "./database.js";
import type { Members } from "./members.js";
import { clockNameOf, isLive, playerIn, playersOf, seatFor } from "./terms.js";

const MOST_OPEN_A_HOST = 10;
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

  /** It takes the place of one with the same id that was called off. */
  open(host: string, request: CreateGameRequest, isRematch: boolean): void {
    const { database } = this;
    const id = request.gameId;
    const countOpen = database.prepare<[string, string], number>(
      "SELECT count(*) FROM invitees JOIN invitations ON id = invitation WHERE member = ? AND host = ? AND status = 'open'",
    );
    const needsOthers = request.seats.filter((seat) => seat.occupant.case !== "bot").length > 1;
    if (needsOthers && (countOpen.pluck().get(host, host) ?? 0) >= MOST_OPEN_A_HOST) throw new ClubError("TOO_MANY_INVITATIONS");
    this.allowance.checkHour(host);
    database.transaction(() => {
      this.allowance.count(host);
      database.prepare("DELETE FROM invitations WHERE id = ? AND status = 'calledOff'").run(id);
      database.prepare("INSERT INTO invitations VALUES (?, ?, ?, ?, 'open', ?)").run(id, host, toJsonString(CreateGameRequestSchema, request), Number(isRematch), Date.now());
      for (const player of playersOf(request)) database.prepare("INSERT INTO invitees VALUES (?, ?, ?)").run(id, player, Number(player === host));
    })();
  }

  /** A member who has a seat already agrees to that one. */
  accept(member: string, id: string, seat: number): void {
    const { status, request } = this.#read(id);
    if (status === "calledOff") throw new ClubError("INVITATION_GONE");
    if (this.#hasAccepted(member, id)) return;
    if (!playersOf(request).includes(member)) {
      const wanted = request.seats[seat - 1];
      if (!wanted || wanted.occupant.case) throw new ClubError("SEAT_TAKEN");
      request.seats[seat - 1] = seatFor(member);
    }
    this.allowance.checkHour(member);
    this.database.transaction(() => {
      this.allowance.count(member);
      this.database.prepare("UPDATE invitations SET request = ? WHERE id = ?").run(toJsonString(CreateGameRequestSchema, request), id);
      this.database.prepare("REPLACE INTO invitees VALUES (?, ?, 1)").run(id, member);
    })();
  }

  /** Notes that the member is here, and creates the game if it was waiting for nobody else. */
  async attend(member: string, id: string): Promise<Invitation> {
    const { request } = this.#read(id);
    if (playersOf(request).includes(member)) this.#lastSeen.set(visitKey(member, id), Date.now());
    const invitation = this.view(id);
    const isReady = ({ player, bot }: InvitedSeat): boolean => (player ? player.hasAccepted && (player.isHere || !invitation.isLive) : bot !== undefined);
    if (invitation.status !== "open" || !invitation.seats.every(isReady)) return invitation;
    if (!this.#starting.has(id)) this.#starting.set(id, this.#start(request).finally(() => this.#starting.delete(id)));
    await this.#starting.get(id);
    return this.view(id);
  }

  /** Any of its players may. A game that is already being created starts all the same. */
  callOff(member: string, id: string): void {
    if (!playersOf(this.#read(id).request).includes(member)) throw new ClubError("NOT_SEATED");
    this.database.prepare("UPDATE invitations SET status = 'calledOff' WHERE id = ? AND status = 'open'").run(id);
  }

  statusOf(id: string): Invitation["status"] | undefined {
    return this.#find(id)?.status;
  }

  openFor(member: string): Invitation[] {
    const list = "SELECT id FROM invitees JOIN invitations ON id = invitation WHERE member = ? AND status = 'open' ORDER BY created DESC LIMIT 50";
    return this.database.prepare<[string], string>(list).pluck().all(member).map((id) => this.view(id));
  }

  view(id: string): Invitation {
    const { host, request, is_rematch, status } = this.#read(id);
    const describe = (seat: Seat): InvitedSeat => {
      const member = playerIn(seat);
      if (!member) return seat.occupant.case === "bot" ? { bot: seat.occupant.value } : {};
      const isHere = Date.now() - (this.#lastSeen.get(visitKey(member, id)) ?? 0) < HERE_MS;
      return { player: { id: member, name: this.members.nameOf(member) ?? member, hasAccepted: this.#hasAccepted(member, id), isHere } };
    };
    return {
      id,
      status,
      hostName: this.members.nameOf(host) ?? host,
      game: request.setup.case ?? "mangala",
      clock: clockNameOf(request),
      seats: request.seats.map(describe),
      isRematch: is_rematch === 1,
      isRated: request.rated,
      isLive: isLive(request),
    };
  }

  sweep(): void {
    this.database.prepare("DELETE FROM invitations WHERE created < ?").run(Date.now() - KEPT_MS);
    for (const [key, seen] of this.#lastSeen) if (Date.now() - seen >= HERE_MS) this.#lastSeen.delete(key);
  }

  /** If either process dies meanwhile, the next `attend` sends the same request, and Meydan still makes only one game. */
  async #start(request: CreateGameRequest): Promise<void> {
    await this.meydan.games.createGame(request);
    this.database.prepare("UPDATE invitations SET status = 'started' WHERE id = ?").run(request.gameId);
  }

  #hasAccepted(member: string, id: string): boolean {
    return this.database.prepare("SELECT 1 FROM invitees WHERE invitation = ? AND member = ? AND has_accepted").get(id, member) !== undefined;
  }

  #find(id: string): Row | undefined {
    return this.database.prepare<[string], Row>("SELECT host, request, is_rematch, status FROM invitations WHERE id = ?").get(id);
  }

  #read(id: string): Omit<Row, "request"> & { request: CreateGameRequest } {
    const row = this.#find(id);
    if (!row) throw new ClubError("INVITATION_GONE");
    return { ...row, request: fromJsonString(CreateGameRequestSchema, row.request) };
  }
}

function visitKey(member: string, id: string): string {
  return `${id} ${member}`;
}

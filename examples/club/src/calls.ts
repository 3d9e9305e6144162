// Each call of the contract: what it takes, and what it does.

import { randomUUID } from "node:crypto";
import { BotLevel, type Client, Leftover } from "meydan-client/node";
import { z } from "zod";
import type { Allowance } from "./allowance.js";
import { type Calls, CLOCKS, faultOfName, GAMES, GROUP_PATTERN, MOST_NAMES_A_CALL, type Reply, tidyName } from "./contract.js";
import type { Invitations } from "./invitations.js";
import type { Members } from "./members.js";
import type { Pairing } from "./pairing.js";
import type { Ratings } from "./ratings.js";
import { nextRematch } from "./rematches.js";
import { casualGame } from "./terms.js";
import type { Tokens } from "./tokens.js";

const LEADERS_SHOWN = 20;

export interface Club {
  meydan: Client;
  tokens: Tokens;
  members: Members;
  allowance: Allowance;
  invitations: Invitations;
  pairing: Pairing;
  ratings: Ratings;
}

export interface Caller {
  member: string;
  deviceSecret: string;
  keepDeviceSecret(secret: string): void;
}

type Handler<Name extends keyof Calls> = (body: unknown, caller: Caller) => Reply<Name> | Promise<Reply<Name>>;

const id = z.string().max(128);
const nothing = z.object({});
const byId = z.object({ id });
const byCode = z.object({ code: id });
const name = z.string().transform(tidyName).superRefine((tidy, { addIssue }) => {
  const fault = faultOfName(tidy);
  if (fault) addIssue(fault);
});
const terms = z
  .object({
    game: z.enum(GAMES),
    others: z.array(z.literal(["friend", BotLevel.EASY, BotLevel.MEDIUM, BotLevel.HARD, BotLevel.EXPERT])),
    clock: z.enum(CLOCKS),
    sets: z.literal([1, 3, 5]),
    leftover: z.literal([Leftover.OWNER, Leftover.EMPTY_SIDE]),
    group: z.literal("").or(z.string().regex(GROUP_PATTERN)),
  })
  .refine(({ game, others }) => others.length === 1 || (others.length === 3 && game === "kos"), "a game has two seats, or four in Kös");

/** Checks a call's body before its work sees it. */
function taking<Body, Result>(shape: z.ZodType<Body>, work: (body: Body, caller: Caller) => Result): (body: unknown, caller: Caller) => Result {
  return (body, caller) => work(shape.parse(body), caller);
}

export function handlersOf({ meydan, tokens, members, allowance, invitations, pairing, ratings }: Club): { [Name in keyof Calls]: Handler<Name> } {
  return {
    enter: taking(nothing, async (_, { member, deviceSecret, keepDeviceSecret }) => {
      // Each visit renews the cookie.
      keepDeviceSecret(deviceSecret);
      return { ...members.describe(member), token: await tokens.forPlayer(member) };
    }),
    rename: taking(z.object({ name }), (body, { member }) => members.rename(member, body.name)),
    names: taking(z.object({ ids: z.array(id).max(MOST_NAMES_A_CALL) }), ({ ids }) => ids.map((each): [string, string] => [each, members.describe(each).name])),
    ratings: taking(nothing, (_, { member }) => {
      const leaders = GAMES.flatMap((game) => ratings.leaders(game, LEADERS_SHOWN));
      return { mine: ratings.of(member), leaders: leaders.map(({ member, ...rating }) => ({ ...rating, name: members.describe(member).name })) };
    }),

    makeDeviceLink: taking(nothing, (_, { member }) => ({ code: members.makeDeviceLink(member) })),
    readDeviceLink: taking(byCode, ({ code }) => members.describe(members.ownerOfDeviceLink(code))),
    useDeviceLink: taking(byCode, ({ code }, { deviceSecret, keepDeviceSecret }) => keepDeviceSecret(members.useDeviceLink(code, deviceSecret))),

    invite: taking(terms, async (body, { member }) => {
      await allowance.checkRunning(member);
      return invitations.open(member, casualGame(randomUUID(), member, body), false);
    }),
    rematch: taking(z.object({ gameId: id }), async ({ gameId }, { member }) => {
      await allowance.checkRunning(member);
      const { request, isRunning } = await nextRematch(meydan, member, gameId);
      if (isRunning) return { id: request.gameId, status: "started" as const };
      return invitations.stands(request.gameId) ? invitations.accept(member, request.gameId, 0) : invitations.open(member, request, true);
    }),
    invitations: taking(nothing, (_, { member }) => invitations.openFor(member)),
    attend: taking(byId, ({ id }, { member }) => invitations.attend(member, id)),
    accept: taking(z.object({ id, seat: z.int() }), async ({ id, seat }, { member }) => {
      await allowance.checkRunning(member);
      return invitations.accept(member, id, seat);
    }),
    leave: taking(byId, ({ id }, { member }) => invitations.leave(member, id)),

    seek: taking(z.object({ game: z.enum(GAMES) }), async ({ game }, { member }) => ({ gameId: await pairing.seek(member, game) })),
    stopSeeking: taking(nothing, (_, { member }) => pairing.stopSeeking(member)),
  };
}

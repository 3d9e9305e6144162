// Serves the page, and its calls under /api.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import cookieParser from "cookie-parser";
import express, { type ErrorRequestHandler, type Express, type Request, type RequestHandler, type Response } from "express";
import { rateLimit } from "express-rate-limit";
import { MeydanError } from "meydan-client/node";
import { z } from "zod";
import { type Caller, type Club, handlersOf } from "./calls.js";
import { ClubError, type Reason } from "./contract.js";

const COOKIE = "device";
/** The longest that browsers keep one. */
const COOKIE_MS = 400 * 86_400_000;
/** A whole school can share one address. */
const NEW_MEMBERS = { limit: 500, windowMs: 3_600_000 };
const CALLS_OF_A_MEMBER = { limit: 600, windowMs: 60_000 };

const STATUSES: Record<Reason, number> = {
  BAD_REQUEST: 400,
  NO_IDENTITY: 401,
  NOT_SEATED: 403,
  DEVICE_LINK_GONE: 404,
  INVITATION_GONE: 404,
  GAME_NOT_FOUND: 404,
  SEAT_TAKEN: 409,
  GAME_RUNNING: 409,
  TOO_MANY_CALLS: 429,
  TOO_MANY_INVITATIONS: 429,
  TOO_MANY_NEW_GAMES: 429,
  TOO_MANY_RUNNING_GAMES: 429,
  MAINTENANCE: 503,
  UNREACHABLE: 503,
};

export function appOf(club: Club, page: { folder: string; meydanUrl: URL }): Express {
  const app = express().disable("x-powered-by");
  // Only a proxy on this machine may say who the visitor is, and whether they came over TLS.
  app.set("trust proxy", "loopback");
  app.use((_request, response, next) => {
    response.set("content-security-policy", "frame-ancestors 'none'");
    next();
  });
  app.get(["/", "/index.html"], async (_request, response) => {
    const html = await readFile(join(page.folder, "index.html"), "utf8");
    response.set("cache-control", "no-cache").send(html.replace("MEYDAN_URL", page.meydanUrl.origin));
  });
  app.use(express.static(page.folder));
  app.use("/api", apiOf(club), answerFailure);
  return app;
}

function apiOf(club: Club): express.Router {
  const secretOf = (request: Request): string => String(request.cookies[COOKIE]);
  const memberOf = (request: Request): string | undefined => club.members.ownerOfDevice(secretOf(request));
  const refuse: RequestHandler = (_request, _response, next) => next(new ClubError("TOO_MANY_CALLS"));

  const api = express.Router().use(cookieParser(), express.json({ limit: "16kb" }), (request, _response, next) => {
    // Another site's form cannot send JSON.
    next(request.is("json") ? undefined : new ClubError("BAD_REQUEST", "the body must be JSON"));
  });
  api.post("/enter", rateLimit({ ...NEW_MEMBERS, skip: (request) => memberOf(request) !== undefined, handler: refuse }), (request, _response, next) => {
    if (!memberOf(request)) request.cookies[COOKIE] = club.members.addDevice(club.members.create());
    next();
  });
  api.use((request, response, next) => {
    response.locals.member = memberOf(request);
    next(response.locals.member ? undefined : new ClubError("NO_IDENTITY"));
  });
  api.use(rateLimit({ ...CALLS_OF_A_MEMBER, keyGenerator: (_request, response) => response.locals.member, handler: refuse }));

  const callerOf = (request: Request, response: Response): Caller => ({
    member: response.locals.member,
    deviceSecret: secretOf(request),
    keepDeviceSecret: (secret) => void response.cookie(COOKIE, secret, { httpOnly: true, sameSite: "lax", secure: request.secure, maxAge: COOKIE_MS }),
  });
  for (const [name, handle] of Object.entries(handlersOf(club))) {
    api.post(`/${name}`, async (request, response) => void response.json((await handle(request.body, callerOf(request, response))) ?? {}));
  }
  return api;
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows a handler of errors by its four parameters
const answerFailure: ErrorRequestHandler = (error, _request, response, _next) => {
  const { reason, message } = toClubError(error);
  response.status(STATUSES[reason]).json({ reason, message });
};

function toClubError(error: Error & { expose?: boolean }): ClubError {
  if (error instanceof ClubError) return error;
  if (error instanceof z.ZodError) return new ClubError("BAD_REQUEST", z.prettifyError(error));
  // Express marks so what it finds wrong with a body.
  if (error.expose) return new ClubError("BAD_REQUEST", error.message);
  if (error instanceof MeydanError && error.reason === "INVALID_FIELD") return new ClubError("BAD_REQUEST", error.message);
  if (error instanceof MeydanError && (error.reason === "GAME_NOT_FOUND" || error.reason === "MAINTENANCE")) return new ClubError(error.reason);
  console.error(`A call failed: ${error}`);
  return new ClubError("UNREACHABLE");
}

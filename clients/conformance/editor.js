// Stands before a replica for the scenarios that must read or change messages: a busy, newer or cheating server.

import { once } from "node:events";
import * as http from "node:http";
import * as http2 from "node:http2";
import { create, fromBinary, fromJsonString, toBinary, toJson } from "@bufbuild/protobuf";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { ConnectError } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { AnalysisService, ErrorReason, GameService } from "meydan-client";
import { WebSocketServer } from "ws";
import { BadRequestSchema, ErrorInfoSchema, RetryInfoSchema } from "../typescript/dist/generated/meydan/details/v1/details_pb.js";
import { Queue } from "../typescript/dist/queue.js";

const UNKNOWN_REASON = 999;
const SUBPROTOCOLS = {
  "meydan.proto": { read: fromBinary, write: toBinary },
  "meydan.json": { read: (schema, bytes) => fromJsonString(schema, String(bytes)), write: toNewerJson },
};

export class Editor {
  /** Each request, with its method, the time at which it came, and the number of its `PlayGame` stream if it came on one. */
  calls = [];
  /** By method, whether it comes as a call or on a stream. Each may change a request, hold it, or throw a refusal. */
  onRequest = {};
  /** The same for each message of a stream. `playGame` has the whole message, and `watchGame` its update. */
  onMessage = {};
  /** It may hold or refuse each `PlayGame` as it opens. */
  onPlay;
  #streams = 0;

  constructor(fleet, hasWebSockets) {
    const routes = (router) => {
      for (const service of [GameService, AnalysisService]) {
        for (const method of service.methods.filter(({ localName }) => localName !== "playGame")) router.rpc(method, this.#forwarder(fleet, service, method));
      }
      router.rpc(GameService.method.playGame, (requests, { requestHeader, signal }) => this.#play(fleet, requests, requestHeader.get("authorization"), signal));
    };
    const serve = connectNodeAdapter({ routes });
    this.server = (hasWebSockets ? http : http2).createServer((request, response) => {
      for (const name of ["allow-origin", "expose-headers"]) response.setHeader(`access-control-${name}`, "*");
      if (request.method !== "OPTIONS") return serve(request, response);
      response.setHeader("access-control-allow-headers", request.headers["access-control-request-headers"]).end();
    });
    if (hasWebSockets) new WebSocketServer({ server: this.server }).on("connection", (socket, request) => this.#serveSocket(fleet, socket, request));
  }

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.port = this.server.address().port;
  }

  callsOf(method) {
    return this.calls.filter((call) => call.method === method);
  }

  stop() {
    this.server.close();
  }

  async *#play(fleet, requests, authorization, signal) {
    const [stream, passed, responses] = [++this.#streams, new Queue(), new Queue()];
    const pass = async ({ kind }) => {
      const method = { watch: "watchGame", undefined: "heartbeat" }[kind.case] ?? kind.case;
      this.calls.push({ method, request: kind.value, at: performance.now(), stream });
      try {
        await this.onRequest[method]?.(kind.value);
        passed.push({ kind });
      } catch (error) {
        if (error.failure) responses.push({ answers: [{ requestId: kind.value.requestId, failure: error.failure }] });
        else responses.close(error);
      }
    };
    const passRequests = async () => {
      // One that is held holds up no other.
      for await (const request of requests) void pass(request);
    };
    const passResponses = async () => {
      for await (const response of fleet.games.playGame(passed, { headers: { authorization }, signal })) {
        await this.onMessage.playGame?.(response);
        if (response.update) await this.onMessage.watchGame?.(response.update);
        responses.push(response);
      }
    };
    await this.onPlay?.();
    passRequests().catch(() => {}).finally(() => passed.close());
    passResponses().then(() => responses.close(), (error) => responses.close(error));
    try {
      yield* responses;
    } catch (error) {
      passOn(error);
    }
  }

  async #serveSocket(fleet, socket, { url, headers }) {
    const method = [GameService, AnalysisService].flatMap(({ methods }) => methods).find(({ name }) => url.endsWith(`/${name}`));
    const { read, write } = SUBPROTOCOLS[socket.protocol];
    const [requests, leaving] = [new Queue(), new AbortController()];
    socket.on("message", (bytes) => requests.push(read(method.input, bytes)));
    socket.on("close", () => leaving.abort()).on("error", () => {});
    const authorization = headers.authorization ?? headers["sec-websocket-protocol"].replace(/.*bearer\./, "Bearer ");
    const context = { requestHeader: new Headers({ authorization }), signal: leaving.signal };
    try {
      const responses = method.localName === "playGame"
        ? this.#play(fleet, requests, authorization, leaving.signal)
        : this.#forwarder(fleet, method.parent, method)((await requests[Symbol.asyncIterator]().next()).value, context);
      for await (const response of responses) socket.send(write(method.output, create(method.output, response)));
      socket.close(1000);
    } catch (error) {
      if (!(error instanceof ConnectError)) throw error;
      const [info] = error.findDetails({ ...ErrorInfoSchema, typeName: "google.rpc.ErrorInfo" });
      socket.close(4000 + error.code, `${info?.reason ?? "UNAVAILABLE"}: edited`);
    }
  }

  #forwarder(fleet, service, { localName: method, methodKind }) {
    const { calls, onRequest, onMessage } = this;
    const send = async (request, { requestHeader, signal }) => {
      calls.push({ method, request, at: performance.now() });
      await onRequest[method]?.(request);
      return fleet.clientOf(service)[method](request, { headers: { authorization: requestHeader.get("authorization") }, signal });
    };
    if (methodKind === "unary") return (request, context) => send(request, context).catch(passOn);
    return async function* (request, context) {
      try {
        for await (const message of await send(request, context)) {
          await onMessage[method]?.(message);
          yield message;
        }
      } catch (error) {
        passOn(error);
      }
    };
  }
}

/** JSON would leave out the unknown fields that a scenario has added, and give its unknown values no name. */
function toNewerJson(schema, message) {
  const isNewer = (message.update ?? message).$unknown !== undefined;
  return JSON.stringify(toJson(schema, message), (key, value) => {
    if (["actor", "reason"].includes(key) && typeof value === "number") return "ADDED_LATER";
    return isNewer && value.constructor === Object ? { ...value, addedLater: [1] } : value;
  });
}

/** As the server writes a detail in JSON. */
function withDebug({ type, value }) {
  const schema = [BadRequestSchema, ErrorInfoSchema, RetryInfoSchema].find(({ name }) => type === `google.rpc.${name}`);
  return { type, value, debug: toJson(schema, fromBinary(schema, value)) };
}

/** Without the replica's headers, which belong to another protocol. */
function passOn(error) {
  const { rawMessage, code, details } = ConnectError.from(error);
  throw Object.assign(new ConnectError(rawMessage, code), { details: details.map(withDebug) });
}

export function refusal(code, reason, retryAfterMs) {
  const detail = (schema, fields) => ({ type: `google.rpc.${schema.name}`, value: toBinary(schema, create(schema, fields)) });
  const details = [detail(ErrorInfoSchema, { domain: "meydan", reason })];
  if (retryAfterMs) details.push(detail(RetryInfoSchema, { retryDelay: durationFromMs(retryAfterMs) }));
  const failure = { code, reason: ErrorReason[reason] ?? UNKNOWN_REASON, retryDelay: retryAfterMs && durationFromMs(retryAfterMs) };
  return Object.assign(new ConnectError("refused", code), { details, failure });
}

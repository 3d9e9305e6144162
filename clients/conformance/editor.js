// Stands before a replica for the scenarios that must read or change messages: a busy, newer or cheating server.

import { once } from "node:events";
import * as http from "node:http";
import * as http2 from "node:http2";
import { create, toBinary } from "@bufbuild/protobuf";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { ConnectError } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { AnalysisService, GameService } from "meydan-client";
import { ErrorInfoSchema, RetryInfoSchema } from "../typescript/dist/generated/meydan/details/v1/details_pb.js";

export class Editor {
  /** Each request, with its method and the time at which it came. */
  calls = [];
  /** By method. Each may change a request, hold it, or throw a refusal. */
  onRequest = {};
  /** The same for each message of a stream. */
  onMessage = {};

  constructor(fleet, isWeb) {
    const routes = (router) => {
      for (const service of [GameService, AnalysisService]) {
        for (const method of service.methods) router.rpc(method, this.#forwarder(fleet, service, method));
      }
    };
    const serve = connectNodeAdapter({ routes });
    this.server = (isWeb ? http : http2).createServer((request, response) => {
      for (const name of ["allow-origin", "expose-headers"]) response.setHeader(`access-control-${name}`, "*");
      if (request.method !== "OPTIONS") return serve(request, response);
      response.setHeader("access-control-allow-headers", request.headers["access-control-request-headers"]).end();
    });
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

/** Without the replica's headers, which belong to another protocol. */
function passOn(error) {
  const { rawMessage, code, details } = ConnectError.from(error);
  throw Object.assign(new ConnectError(rawMessage, code), { details });
}

export function refusal(code, reason, retryAfterMs) {
  const detail = (schema, fields) => ({ type: `google.rpc.${schema.name}`, value: toBinary(schema, create(schema, fields)) });
  const details = [detail(ErrorInfoSchema, { domain: "meydan", reason })];
  if (retryAfterMs) details.push(detail(RetryInfoSchema, { retryDelay: durationFromMs(retryAfterMs) }));
  return Object.assign(new ConnectError("refused", code), { details });
}

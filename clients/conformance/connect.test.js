// The server's Connect protocol and its OpenAPI description, against programs that others wrote.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { Code, createClient } from "@connectrpc/connect";
import { compressionGzip, createConnectTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { Ajv2020 } from "ajv/dist/2020.js";
import { GameService } from "meydan-client";
import { parse } from "yaml";
import { ErrorInfoSchema } from "../typescript/dist/generated/meydan/details/v1/details_pb.js";
import { Fleet } from "./fleet.js";

const SEATS = [{ playerId: "ayşe" }, { playerId: "bora" }];
const fleet = new Fleet();
const urlOf = (replica) => `http://127.0.0.1:${fleet.replicas[replica].port}`;
const asBackend = () => ({ authorization: `Bearer ${fleet.backendToken}` });

before(() => fleet.start());
after(() => fleet.stop());

for (const httpVersion of ["1.1", "2"]) {
  for (const useBinaryFormat of [false, true]) {
    test(`connect-es plays a game in ${useBinaryFormat ? "protobuf" : "JSON"} over HTTP/${httpVersion}`, async (context) => {
      const [baseUrl, gameId] = [urlOf(Number(useBinaryFormat)), `es-${httpVersion}-${useBinaryFormat}`];
      const sessionManager = new Http2SessionManager(baseUrl);
      context.after(() => sessionManager.abort());
      const compression = { sendCompression: compressionGzip, compressMinBytes: 0 };
      const games = createClient(GameService, createConnectTransport({ baseUrl, httpVersion, sessionManager, useBinaryFormat, ...compression }));
      const options = { headers: asBackend(), timeoutMs: 60_000 };
      const seats = SEATS.map(({ playerId }) => ({ occupant: { case: "playerId", value: playerId } }));
      let { state } = await games.createGame({ gameId, seats, setup: { case: "mangala", value: {} } }, options);
      while (state.status.case === "turn") {
        const { playerId, legalMoves } = state.status.value;
        ({ state } = await games.makeMove({ gameId, playerId, move: legalMoves[0].move, expectedTag: state.tag, expectedVersion: state.version }, options));
      }
      const log = { gameId, withStates: true };
      assert.deepEqual(await games.listEvents(log, options), await fleet.games.listEvents(log));

      const refusal = await games.resign({ gameId, playerId: "bora" }, options).catch((error) => error);
      const [info] = refusal.findDetails({ ...ErrorInfoSchema, typeName: "google.rpc.ErrorInfo" });
      assert.deepEqual([refusal.code, info.reason], [Code.FailedPrecondition, "GAME_OVER"]);
      await assert.rejects(games.getState({ gameId }), { code: Code.Unauthenticated });
    });
  }
}

test("buf curl makes a call, and shows an error's reason", async () => {
  const flags = ["curl", "--http2-prior-knowledge", "--header", `authorization: ${asBackend().authorization}`];
  const schema = ["--schema", `${import.meta.dirname}/../../proto`];
  const buf = `${import.meta.dirname}/../node_modules/.bin/buf`;
  const call = (method, body) => promisify(execFile)(buf, [...flags, ...schema, "--data", JSON.stringify(body), `${urlOf(0)}/meydan.v1.GameService/${method}`]);
  const { stdout } = await call("CreateGame", { gameId: "buf", seats: SEATS, kos: {} });
  assert.equal(JSON.parse(stdout).state.turn.mustThrow, true);
  await assert.rejects(call("GetState", { gameId: "none" }), { stderr: /not_found.*GAME_NOT_FOUND/s });
});

test("requests, replies and errors fit the OpenAPI description", async () => {
  const description = parse(await readFile(new URL("../../openapi/meydan.openapi.yaml", import.meta.url), "utf8"));
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ components: description.components }, "meydan");
  const fits = ({ content }, json) => ajv.validate(`meydan${content["application/json"].schema.$ref}`, json);
  const call = async (method, request, status = 200) => {
    const { requestBody, responses } = description.paths[`/meydan.v1.${method}`].post;
    const headers = { ...asBackend(), "content-type": "application/json" };
    const response = await fetch(`${urlOf(1)}/meydan.v1.${method}`, { method: "POST", headers, body: JSON.stringify(request) });
    const reply = await response.json();
    assert.equal(response.status, status);
    assert.equal(fits(requestBody, request), status !== 400, ajv.errorsText());
    assert.ok(fits(responses[status] ?? responses.default, reply), ajv.errorsText());
  };
  await call("ResultService/CreateSubscription", { subscription: "s" });
  for (const gameId of ["kos", "mangala"]) {
    await call("GameService/CreateGame", { gameId, seats: SEATS, [gameId]: {}, clock: { turnTime: "600s" }, labels: { a: "b" } });
    if (gameId === "kos") await call("GameService/ThrowSticks", { gameId, playerId: "ayşe" });
    else await call("GameService/MakeMove", { gameId, playerId: "ayşe", move: { mangala: { pit: 1 } } });
    await call("GameService/Resign", { gameId, playerId: "bora" });
    await call("GameService/ListEvents", { gameId, withStates: true });
  }
  await call("ResultService/PullResults", { subscription: "s", wait: "10s" });
  await call("ResultService/ListSubscriptions", {});
  await call("GameService/GetState", { gameId: "none" }, 404);
  await call("GameService/CreateGame", { seats: "ayşe, bora", kos: {} }, 400);
  assert.ok(ajv.validate("meydan#/components/schemas/meydan.v1.GameEvent", { version: 3, addedLater: {} }), ajv.errorsText());
});

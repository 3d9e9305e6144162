// Runs the Unity package's browser half against a real server, with strings in place of Emscripten's pointers.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { WebSocket } from "ws";
import { Fleet } from "./fleet.js";
import { until } from "./wait.js";

const FOLDER = new URL("../unity/Runtime/WebGL/", import.meta.url);

async function loadLibrary() {
  const library = {};
  const page = {
    WebSocket,
    fetch,
    AbortController,
    LibraryManager: { library },
    mergeInto: Object.assign,
    autoAddDeps: () => {},
    UTF8ToString: (text) => text,
    lengthBytesUTF8: (text) => Buffer.byteLength(text),
    _malloc: (size) => Buffer.alloc(size),
    stringToUTF8: (text, memory, size) => memory.write(text, 0, size - 1),
  };
  runInNewContext(await readFile(new URL("Meydan.jslib", FOLDER), "utf8"), page);
  page.meydan = library.$meydan;
  return library;
}

test("the .jslib has each function that the C# imports, with as many parameters", async () => {
  const [library, source] = [await loadLibrary(), await readFile(new URL("DefaultPlatform.cs", FOLDER), "utf8")];
  const imported = [...source.matchAll(/extern \S+ (\w+)\((.*)\)/g)].map(([, name, parameters]) => [name, parameters.split(",").length]);
  const exported = Object.entries(library).filter(([name]) => name !== "$meydan").map(([name, { length }]) => [name, length]);
  assert.deepEqual(imported, exported);
});

test("the .jslib makes calls, plays on a WebSocket, and reports each kind of end", async (context) => {
  const [fleet, library] = [new Fleet(), await loadLibrary()];
  context.after(() => fleet.stop());
  await fleet.start();
  const service = `://127.0.0.1:${fleet.replicas[0].port}/meydan.v1.GameService`;
  const next = async (channel) => JSON.parse(String(await until("something has come", () => library.MeydanTake(channel))).slice(0, -1));
  const create = (token) => library.MeydanPost(`http${service}/CreateGame`, token, '{"gameId": "g", "seats": [{"playerId": "ayşe"}, {"playerId": "bora"}], "mangala": {}}');
  assert.equal((await next(create(""))).status, 401);
  assert.equal(JSON.parse((await next(create(fleet.backendToken))).text).state.turn.playerId, "ayşe");

  const play = library.MeydanConnect(`ws${service}/PlayGame`, await fleet.token("--player", "ayşe"));
  assert.deepEqual(await next(play), {});
  for (const request of [{ watch: { gameId: "g" } }, { resign: {} }]) library.MeydanSend(play, JSON.stringify(request));
  await until("the game has ended", async () => (await next(play)).text.includes("VERDICT_SECOND_WON"));
  assert.equal(await until("the socket closes", async () => (await next(play)).closeCode), 1000);
  library.MeydanClose(play);
  assert.equal(library.MeydanTake(play), 0);

  const refused = library.MeydanConnect(`ws${service}/PlayGame`, "no.such.token");
  await next(refused);
  assert.match((await next(refused)).text, /^BAD_TOKEN: /);
  assert.equal((await next(library.MeydanConnect(`ws${service}/PlayGame`, "no,subprotocol"))).closeCode, 1006);
  await fleet.stopReplica(0, "SIGKILL");
  assert.equal((await next(create(fleet.backendToken))).closeCode, 1006);
});

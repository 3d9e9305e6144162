// What is particular to playing on one stream, and to doing without it.

import assert from "node:assert/strict";
import { Code, ConnectError } from "@connectrpc/connect";
import { refusal } from "../editor.js";
import { GAME } from "../stage.js";
import { until } from "../wait.js";
import { abortedOnTheWay, refusals } from "./moves.js";

/** It earns another turn, so the same move is legal again. */
const EXTRA_TURN = 4;

const asOlderServer = () => Promise.reject(new ConnectError("there is no such method", Code.Unimplemented));

/** The same scenario, with a server that lacks the stream. */
const byCalls = (scenario, name) => ({
  ...scenario,
  name,
  run(stage) {
    stage.editor.onPlay = asOlderServer;
    return scenario.run(stage);
  },
});

export const lostAnswer = {
  name: "an action whose answer is lost with its stream is sent again on another, and counts once",
  isEdited: true,
  async run(stage) {
    const { client, editor } = stage;
    await stage.createAndJoin();
    const answers = [];
    editor.onMessage.playGame = (message) => {
      answers.push(...message.answers);
      if (message.answers.length > 0 && answers.length === 1) throw new ConnectError("reset", Code.Unavailable);
    };
    editor.onRequest.makeMove = () => {
      if (!editor.callsOf("makeMove").at(-1).stream) throw refusal(Code.Unavailable, "STORE_UNAVAILABLE");
    };
    await client.do("tap", { pits: [EXTRA_TURN] });
    assert.deepEqual(answers.map(({ version, replayed }) => [version, replayed]), [[2, false], [2, true]]);
    await stage.catchUp();
  },
};

export const overtakenCall = {
  name: "an action goes on a stream that opens during its call, though that call then fails",
  isEdited: true,
  async run(stage) {
    const { client, editor, proxy } = stage;
    await stage.createAndJoin();
    const unavailable = () => Promise.reject(refusal(Code.Unavailable, "STORE_UNAVAILABLE"));
    let hasFailed = false;
    editor.onPlay = () => until("the call has come", () => editor.callsOf("makeMove").length > 0);
    editor.onRequest.watchGame = () => editor.callsOf("watchGame").at(-1).stream ?? unavailable();
    editor.onRequest.makeMove = async () => {
      if (editor.callsOf("makeMove").at(-1).stream) return until("the call has failed", () => hasFailed);
      await client.shows("is live", (view) => view.connection === "live");
      hasFailed = true;
      return unavailable();
    };
    proxy.cut();
    await client.shows("is reconnecting", (view) => view.connection === "reconnecting");
    await client.do("tap", { pits: [EXTRA_TURN] });
    assert.equal((await stage.state()).version, 2);
  },
};

export const olderServer = {
  name: "with a server that lacks the stream, every action is a call",
  isEdited: true,
  async run(stage) {
    const { client, editor, fleet } = stage;
    editor.onPlay = asOlderServer;
    await stage.createAndJoin({ kos: {} });
    await fleet.games.offerDraw({ gameId: GAME, playerId: "bora" });
    await client.do("answerDraw", { accept: false });
    await until("Ayşe has moved", async () => (await stage.playOn()) && editor.callsOf("makeMove").length > 0);
    await client.do("offerDraw");
    await client.do("resign");
    await stage.catchUp();
    assert.equal(client.view.hasEnded, true);
    assert.deepEqual(editor.calls.filter((call) => call.stream), []);
  },
};

export const refusedCalls = byCalls(refusals, "a call's refusal is typed as one on the stream is");
export const abortedCalls = byCalls(abortedOnTheWay, "a call that is reset with a refusal's code does not settle the outcome");

export const bufferingProxy = {
  name: "a proxy that keeps the stream waiting is given up in time, and the next opening tries it again",
  isEdited: true,
  async run(stage) {
    const { client, editor, proxy } = stage;
    editor.onPlay = () => new Promise(() => {});
    await stage.create();
    await client.do("join", { game: GAME, player: "ayşe" });
    await stage.catchUp();
    await client.do("play");
    editor.onPlay = undefined;
    proxy.cut();
    await stage.advance();
    await stage.catchUp();
    await client.do("resign");
    assert.ok(editor.callsOf("resign")[0].stream, "it stays on calls");
  },
};

export const sickReplica = {
  name: "an action that the stream's replica cannot serve goes on as calls, which may reach another",
  isEdited: true,
  async run(stage) {
    const { client, editor } = stage;
    await stage.createAndJoin();
    editor.onRequest.makeMove = () => {
      if (editor.callsOf("makeMove").at(-1).stream) throw refusal(Code.Unavailable, "STORE_UNAVAILABLE");
    };
    await client.do("play");
    assert.deepEqual(editor.callsOf("makeMove").map((call) => call.stream), [1, undefined]);
  },
};

export const heartbeats = {
  name: "heartbeats keep a quiet stream open, and an app that sends no more turns absent",
  isEdited: true,
  limits: { silenceMs: 6000 },
  async run(stage) {
    const { client, editor, fleet } = stage;
    await stage.createAndJoin({ presence: {} });
    const [{ request, at }] = editor.callsOf("watchGame");
    assert.equal(request.heartbeat.seconds, 2n);
    await until("heartbeats have outlasted the server's patience", () => editor.callsOf("heartbeat").at(-1)?.at > at + 7000);
    assert.equal(editor.callsOf("watchGame").length, 1);
    client.process.signal("SIGSTOP");
    await until("Ayşe is away", async () => (await fleet.games.getState({ gameId: GAME })).presence.absent.some((away) => away.seat === 1));
  },
};

export const manyGames = {
  name: "more games are open at once than a browser has connections",
  async run(stage) {
    for (let game = 0; game < 8; game++) {
      await stage.create({ gameId: `game${game}` });
      await stage.client.do("join", { game: `game${game}`, player: "ayşe" });
    }
    await stage.client.do("play");
    assert.equal((await stage.state("game7")).version, 2);
  },
};

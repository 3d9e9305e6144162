import assert from "node:assert/strict";
import { Code, ConnectError } from "@connectrpc/connect";
import { refusal } from "../editor.js";
import { GAME } from "../stage.js";
import { until } from "../wait.js";

/** It earns another turn, so the same move is legal again. */
const EXTRA_TURN = 4;
/** By this much a timer may fire early. */
const TIMER_SLACK_MS = 5;

const gapsBetween = (calls) => calls.slice(1).map((call, index) => call.at - calls[index].at + TIMER_SLACK_MS);

function refuseNext(editor, count, error) {
  editor.onRequest.makeMove = () => {
    if (count-- > 0) throw error;
  };
}

export const requests = {
  name: "each action goes on the stream with an id of its own, and a move names the state that it was made on",
  isEdited: true,
  async run(stage) {
    const { client, editor, fleet } = stage;
    await stage.createAndJoin();
    const { version, tag } = await stage.state();
    await client.do("offerDraw");
    await fleet.games.answerDraw({ gameId: GAME, playerId: "bora" });
    await fleet.games.offerDraw({ gameId: GAME, playerId: "bora" });
    await client.do("answerDraw", { accept: false });
    const seen = await stage.state();
    assert.equal(seen.version, version + 4);
    assert.notEqual(seen.tag, tag);
    await client.do("play");
    await client.do("resign");
    await stage.catchUp();

    const [{ request }] = editor.callsOf("makeMove");
    assert.deepEqual([request.expectedVersion, request.expectedTag], [seen.version, seen.tag], "the move names another state");
    const ids = editor.calls.map((call) => call.request?.requestId).filter(Boolean);
    assert.equal(new Set(ids).size, 4, "actions lack ids of their own");
    assert.deepEqual(new Set(editor.calls.map((call) => call.stream)), new Set([1]), "not all went on one stream");
  },
};

export const overtaken = {
  name: "a move that another device overtakes is not made",
  isEdited: true,
  async run(stage) {
    await stage.createAndJoin();
    stage.editor.onRequest.makeMove = () => stage.sow(EXTRA_TURN);
    await assert.rejects(stage.client.do("play"), { reason: "VERSION_MISMATCH", isOutcomeUnknown: false });
    assert.equal((await stage.state()).version, 2);
  },
};

export const lostReply = {
  name: "a move whose reply is lost succeeds, once",
  async run(stage) {
    await stage.createAndJoin();
    stage.proxy.dropReplies();
    const landed = until("the move lands", async () => (await stage.state()).version === 2);
    await Promise.all([stage.client.do("tap", { pits: [EXTRA_TURN] }), landed.then(() => stage.proxy.cut())]);
    assert.equal((await stage.state()).version, 2);
    await stage.catchUp();
  },
};

export const stalledMove = {
  name: "a move on a dead connection is sent on a new one, and the stream follows it",
  limits: { callTimeoutMs: 2000 },
  async run(stage) {
    await stage.createAndJoin();
    stage.proxy.stall();
    await stage.client.do("play");
    assert.equal((await stage.state()).version, 2);
    await stage.catchUp();
  },
};

export const lateReply = {
  name: "once the stream has shown a move, the next does not wait for its reply, and waking asks for that again",
  isEdited: true,
  async run(stage) {
    const { client, editor, fleet } = stage;
    await stage.createAndJoin();
    editor.onRequest.makeMove = async (request) => {
      editor.onRequest.makeMove = undefined;
      await fleet.games.makeMove(request);
      await new Promise(() => {});
    };
    const first = client.do("tap", { pits: [EXTRA_TURN] });
    first.catch(() => {});
    await client.shows("has the first move", (view) => view.version === 2);
    await client.do("play");
    await client.do("wake");
    await first;
    assert.equal((await stage.state()).version, 3);
  },
};

export const tapInFlight = {
  name: "a tap while a move is on its way is not sent",
  isEdited: true,
  async run(stage) {
    const { client, editor } = stage;
    await stage.createAndJoin();
    let secondTap;
    editor.onRequest.makeMove = async () => {
      editor.onRequest.makeMove = undefined;
      secondTap = await client.do("tap", { pits: [EXTRA_TURN] }).catch((error) => error.reason);
    };
    await client.do("tap", { pits: [EXTRA_TURN] });
    assert.equal(secondTap, "DOUBLE_TAP");
    assert.equal(editor.callsOf("makeMove").length, 1);
  },
};

export const doubleTap = {
  name: "a second tap does not spend an extra turn, and a later one does",
  async run(stage) {
    await stage.createAndJoin();
    await assert.rejects(stage.client.do("tap", { pits: [EXTRA_TURN, EXTRA_TURN] }), { reason: "DOUBLE_TAP" });
    assert.equal((await stage.state()).version, 2);
    await until("a later tap counts", () => stage.client.do("tap", { pits: [EXTRA_TURN] }).then(() => true, () => false));
    assert.equal((await stage.state()).version, 3);
  },
};

export const refusals = {
  name: "a refusal is typed, and is not tried again",
  isEdited: true,
  async run(stage) {
    const { client, editor } = stage;
    await assert.rejects(client.do("join", { game: GAME }), { reason: "GAME_NOT_FOUND" });
    const position = { first: { pits: [0, 4, 4, 4, 4, 4] }, second: { pits: [4, 4, 4, 4, 4, 4] }, toMove: "SIDE_FIRST" };
    await stage.createAndJoin({ mangala: { start: position } });
    await assert.rejects(client.do("tap", { pits: [1] }), { reason: "ILLEGAL_MOVE", rule: "empty_pit", isOutcomeUnknown: false });
    await assert.rejects(client.do("tap", { pits: [7] }), { reason: "INVALID_FIELD", field: "move.mangala.pit" });
    assert.equal(editor.callsOf("makeMove").length, 2);

    editor.onMessage.watchGame = () => Promise.reject(refusal(Code.PermissionDenied, "NOT_SEATED"));
    assert.equal((await until("the updates end", () => client.ends[0])).error?.reason, "NOT_SEATED");
    assert.equal(client.view.connection, "closed");
  },
};

export const retryInfo = {
  name: "a brief limit is waited out, and a long one is reported",
  isEdited: true,
  async run(stage) {
    const { client, editor } = stage;
    await stage.createAndJoin();
    refuseNext(editor, 1, refusal(Code.ResourceExhausted, "LIMIT_REACHED", 60_000));
    await assert.rejects(client.do("play"), { reason: "LIMIT_REACHED", retryAfterMs: 60_000, isOutcomeUnknown: false });

    refuseNext(editor, 1, refusal(Code.ResourceExhausted, "LIMIT_REACHED", 1500));
    await client.do("play");
    const [, gap] = gapsBetween(editor.callsOf("makeMove"));
    assert.ok(gap >= 1500, "it came back too soon");
  },
};

export const backoff = {
  name: "the same request is sent again after pauses that grow, with jitter",
  isEdited: true,
  async run(stage) {
    const { client, editor } = stage;
    await stage.createAndJoin({ mangala: { rules: { sets: 15 } } });
    const longShares = [];
    await until("the pauses differ by jitter", async () => {
      while ((await stage.state()).status.value.seat !== 1) await stage.advance();
      await stage.catchUp();
      editor.calls.length = 0;
      refuseNext(editor, 4, refusal(Code.Unavailable, "STORE_UNAVAILABLE"));
      await client.do("play");
      const tries = editor.callsOf("makeMove");
      for (const { request } of tries) assert.deepEqual(request, tries[0].request);
      const shares = gapsBetween(tries).map((gap, index) => gap / (100 * 2 ** index));
      assert.ok(Math.min(...shares) >= 0.5, "the pauses do not grow");
      longShares.push(...shares.slice(2));
      return Math.min(...longShares) < Math.min(1, Math.max(...longShares) - 0.1);
    });
  },
};

export const givingUp = {
  name: "when patience runs out, the error says that the outcome is unknown",
  limits: { patienceMs: 1000 },
  async run(stage) {
    await stage.createAndJoin();
    stage.proxy.fail();
    await assert.rejects(stage.client.do("play"), { reason: "UNREACHABLE", isOutcomeUnknown: true });
    await assert.rejects(stage.client.do("join", { game: GAME }), { reason: "UNREACHABLE" });
    await stage.advance(1);
    stage.proxy.mend();
    await stage.catchUp();
  },
};

export const abortedOnTheWay = {
  name: "a refusal's code without its reason does not settle the outcome",
  isEdited: true,
  limits: { patienceMs: 1000 },
  async run(stage) {
    await stage.createAndJoin();
    refuseNext(stage.editor, Infinity, new ConnectError("reset", Code.Aborted));
    await assert.rejects(stage.client.do("play"), { reason: "UNREACHABLE", isOutcomeUnknown: true });
  },
};

import assert from "node:assert/strict";
import { create } from "@bufbuild/protobuf";
import { WireType } from "@bufbuild/protobuf/wire";
import { Code } from "@connectrpc/connect";
import { ReviewedMoveSchema } from "meydan-client";
import { refusal } from "../editor.js";
import { GAME, SEED, seatsOf } from "../stage.js";
import { until } from "../wait.js";

const HOUR_MS = 3_600_000;
const hoursIn = (ms) => Math.ceil(ms / HOUR_MS);

export const clocks = {
  name: "time left, banks and an absence are counted by the server's clock",
  isEdited: true,
  async run(stage) {
    const { client, editor, fleet } = stage;
    let hoursAhead = 0n;
    editor.onMessage.watchGame = (message) => void (message.serverTime.seconds += hoursAhead * 3600n);
    const inHours = async () => {
      const { timeLeftMs, banksMs, absenceMs } = await client.do("clocks");
      return [timeLeftMs, ...banksMs, absenceMs].map(hoursIn);
    };
    await stage.createAndJoin({ clock: { turnTime: "7200s", bank: "36000s" }, presence: { absenceLimit: "72000s" } });
    await client.shows("has Bora away", (view) => view.absent.includes(2));
    assert.deepEqual(await inHours(), [12, 10, 10, 20]);

    hoursAhead = 5n;
    await until("the server's time is used", async () => (await inHours())[0] === 7);
    assert.deepEqual(await inHours(), [7, 7, 10, 15], "the mover's bank is not drawn on");

    // A late message must not wind the clock back.
    hoursAhead = 0n;
    await fleet.games.offerDraw({ gameId: GAME, playerId: "bora" });
    await stage.catchUp();
    assert.equal((await inHours())[0], 7);

    stage.proxy.fail();
    const { timeLeftMs } = await client.do("clocks");
    await until("the time runs down offline", async () => (await client.do("clocks")).timeLeftMs < timeLeftMs - 100);
    stage.proxy.mend();

    await fleet.arbiter.pauseGame({ gameId: GAME, limit: { seconds: 3600n } });
    await stage.catchUp();
    assert.equal((await client.do("clocks")).timeLeftMs ?? null, null);
    assert.equal(client.view.isMyTurn, false);
  },
};

export const maintenance = {
  name: "maintenance shows in the view and stops the clock, and a move waits it out for longer than its patience",
  limits: { patienceMs: 1500 },
  async run(stage) {
    const { client, fleet } = stage;
    await stage.createAndJoin({ clock: { turnTime: "600s" } });
    await fleet.operator.setMaintenance({ on: true });
    await client.shows("has the maintenance", (view) => view.isInMaintenance);
    assert.equal((await client.do("clocks")).timeLeftMs ?? null, null);

    await fleet.operator.setMaintenance({ on: true, limit: { seconds: 3n } });
    await client.do("play");
    await stage.catchUp();
    assert.equal(client.view.version, 2);
    await client.shows("has no maintenance", (view) => !view.isInMaintenance);
    assert.ok((await client.do("clocks")).timeLeftMs > 0);
  },
};

export const presence = {
  name: "the opponent is seen to come and go",
  async run(stage) {
    await stage.createAndJoin({ presence: {} });
    await stage.client.shows("has Bora away", (view) => view.absent.join() === "2");
    const visit = new AbortController();
    await stage.fleet.games.watchGame({ gameId: GAME, playerId: "bora" }, visit)[Symbol.asyncIterator]().next();
    await stage.client.shows("has Bora here", (view) => view.absent.length === 0);
    visit.abort();
    await stage.client.shows("has Bora away again", (view) => view.absent.join() === "2");
    await stage.advance(1);
    await stage.catchUp();
    assert.deepEqual(stage.client.view.absent, [2]);
  },
};

export const following = {
  name: "the player's games are followed, with what ended while the list was cut off",
  async run(stage) {
    const { client, fleet, proxy } = stage;
    const lists = (what, expected) =>
      until(`the list ${what}`, () => {
        const list = client.lists.at(-1);
        return list?.connection === "live" && list.running.toSorted().join(" ") === expected;
      });
    await stage.create({ gameId: "a" });
    await stage.create({ gameId: "other", seats: seatsOf("can", "bora") });
    await client.do("follow", { player: "ayşe" });
    await lists("has the running game", "a,1");
    for (const gameId of ["b", "c", "d"]) await stage.create({ gameId });
    await stage.advance(1, "a");
    await lists("has new games and a move", "a,2 b,1 c,1 d,1");
    await fleet.arbiter.replaceSeat({ gameId: "d", seat: 1, occupant: { occupant: { case: "playerId", value: "can" } } });
    await lists("has lost the replaced seat", "a,2 b,1 c,1");

    proxy.fail();
    await until("the list is reconnecting", () => client.lists.at(-1).connection === "reconnecting");
    const before = client.lists.length;
    await stage.resign("a");
    await stage.advance(1, "b");
    proxy.mend();
    await lists("has caught up", "b,2 c,1");
    assert.deepEqual(client.lists.slice(before).flatMap((list) => list.changed).toSorted(), [["a", 3], ["b", 2]]);
  },
};

export const newerServer = {
  name: "fields, events and reasons of a newer server are skipped",
  isEdited: true,
  async run(stage) {
    const { client, editor, fleet, proxy } = stage;
    const $unknown = [{ no: 900, wireType: WireType.LengthDelimited, data: Uint8Array.of(2, 8, 1) }];
    editor.onMessage.watchGame = (message) => {
      for (const part of [message, message.game, message.state]) Object.assign(part ?? {}, { $unknown });
      for (const event of message.events) {
        event.actor = 99;
        if (event.kind.case === "drawOffered") Object.assign(event, { kind: { case: undefined }, $unknown });
      }
    };
    await stage.createAndJoin();
    await fleet.games.offerDraw({ gameId: GAME, playerId: "bora" });
    await client.shows("has passed the new event", (view) => view.version === 2);
    proxy.cut();
    await client.do("play");
    await client.shows("has the move", (view) => view.version === 3);
    assert.deepEqual(client.log.map(([version]) => version), [1, 3], "the new event was not skipped");

    editor.onRequest.resign = () => Promise.reject(refusal(Code.FailedPrecondition, "NEW_REASON"));
    await assert.rejects(client.do("resign"), { reason: "UNSPECIFIED" });
  },
};

export const review = {
  name: "a review that breaks off is fetched again whole",
  isEdited: true,
  async run(stage) {
    const ers = [12, 15].map((hole) => ({ hole, side: "SIDE_FIRST" })).concat({ hole: 28, side: "SIDE_SECOND" });
    await stage.create({ kos: { start: { ers, seat: 1, qualifiedSeats: [1, 2] } }, seed: SEED });
    await stage.advance(2);
    await stage.resign();
    let expected = 0;
    for await (const { moves } of stage.fleet.analysis.reviewGame({ gameId: GAME })) expected += moves.length;
    assert.ok(expected > 0);

    // The first stream has moves too many, and ends without its summary.
    stage.editor.onMessage.reviewGame = (message) => {
      if (stage.editor.calls.length === 1) Object.assign(message, { moves: [...message.moves, create(ReviewedMoveSchema)], seats: [] });
    };
    assert.equal(await stage.client.do("review", { game: GAME }), expected);
    assert.equal(stage.editor.callsOf("reviewGame").length, 2);
  },
};

// Time on a slow link, premoves, signals and aborting.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { durationMs } from "@bufbuild/protobuf/wkt";
import { GAME, SEED, seatsOf } from "../stage.js";
import { until } from "../wait.js";

const BLITZ = { bank: "300s", forfeitAfter: 1 };
const SECOND = seatsOf("bora", "ayşe");

const boraSows = (stage, pit) => stage.fleet.games.makeMove({ gameId: GAME, playerId: "bora", move: { kind: { case: "mangala", value: { pit } } } });

/** By the library's countdown. */
const letPass = async ({ client }, ms) => {
  const { timeLeftMs } = await client.do("clocks");
  await until(`${ms} ms have passed`, async () => (await client.do("clocks")).timeLeftMs < timeLeftMs - ms);
};

/** Returns once it waits. Its outcome is whether it was made, or the reason of its failure. */
const queuePremove = async (stage, move) => {
  const outcome = stage.client.do("premove", move).catch((error) => error.reason);
  await letPass(stage, 200);
  return { outcome };
};

export const thinkTime = {
  name: "thinking counts from the position or from the app's word, and not from a draw offer or a new stream",
  isEdited: true,
  async run(stage) {
    const { client, editor, fleet, proxy } = stage;
    const thoughtMs = () => durationMs(editor.callsOf("makeMove").at(-1).request.thinkTime ?? assert.fail("no think time was sent"));
    await stage.createAndJoin({ clock: BLITZ });
    await letPass(stage, 1000);
    await fleet.games.offerDraw({ gameId: GAME, playerId: "bora" });
    proxy.cut();
    await stage.catchUp();
    await client.do("play");
    assert.ok(thoughtMs() >= 999, "thinking began again");

    for (const isAnimated of [false, true]) {
      await letPass(stage, 500);
      let start = performance.now();
      while ((await stage.state()).status.value.seat === 2) await stage.advance();
      await stage.catchUp();
      if (isAnimated) {
        await letPass(stage, 500);
        start = performance.now();
        await client.do("startThinking");
      }
      await client.do("play");
      assert.ok(thoughtMs() <= performance.now() - start, "thinking began too soon");
    }
  },
};

export const pace = {
  name: "heartbeats follow the game's clock, and are not hurried for a daily game, a spectator or an older server",
  isEdited: true,
  limits: { silenceMs: 45_000 },
  async run(stage) {
    const { client, editor } = stage;
    const askedFor = async (gameId, clock, player) => {
      await stage.create({ gameId, clock });
      await client.do("join", { game: gameId, player });
      return editor.callsOf("watchGame").flatMap(({ request }) => (request.gameId === gameId ? Number(request.heartbeat.seconds) : []));
    };
    assert.deepEqual(await askedFor("blitz", BLITZ, "ayşe"), [15, 1], "blitz is not hurried");
    assert.deepEqual(await askedFor("rapid", { turnTime: "300s", bank: "900s" }, "ayşe"), [15, 4]);
    assert.deepEqual(await askedFor("daily", { turnTime: "86400s" }, "ayşe"), [15]);
    assert.deepEqual(await askedFor("watched", BLITZ), [15]);
    editor.onMessage.watchGame = ({ game }) => void (game && (game.clock.lagAllowance = undefined));
    assert.deepEqual(await askedFor("older", BLITZ, "ayşe"), [15]);
  },
};

export const deadLinkInBlitz = {
  name: "a blitz game outlasts a silent connection on either turn, whatever the app's own limits",
  async run(stage) {
    const { client, proxy } = stage;
    await stage.createAndJoin({ clock: BLITZ });
    // It leaves a browser a connection for calls, which then dies too.
    await client.do("signal", { code: 1 });
    proxy.stall();
    await client.do("play");
    await stage.catchUp();
    proxy.stall();
    await stage.advance();
    await stage.catchUp();
  },
};

export const countdown = {
  name: "the countdown leaves out as much of a round trip as the allowance does not cover",
  isEdited: true,
  async run(stage) {
    const { client, editor } = stage;
    const HOUR_MS = 3_600_000;
    const slowMove = async (gameId, lagAllowance) => {
      await stage.create({ gameId, clock: { turnTime: "3600s", lagAllowance } });
      await client.do("join", { game: gameId, player: "ayşe" });
      let released;
      editor.onRequest.makeMove = async () => {
        const start = performance.now();
        released = await until("the move has been held", () => performance.now() > start + 1500 && performance.now());
      };
      // It earns another turn.
      await client.do("tap", { pits: [4] });
      const { timeLeftMs } = await client.do("clocks");
      return { shortMs: HOUR_MS - timeLeftMs, sinceMs: performance.now() - released };
    };
    assert.ok((await slowMove("uncovered", "0s")).shortMs >= 1500, "the delay is not allowed for");
    const { shortMs, sinceMs } = await slowMove("covered", "2s");
    assert.ok(shortMs < 1000 + 2 * sinceMs, "the allowance is not counted on");
  },
};

export const premove = {
  name: "a premove is made when its turn comes, unless it is illegal by then, cancelled or replaced",
  async run(stage) {
    const { client } = stage;
    await stage.createAndJoin({ seats: SECOND, clock: BLITZ });
    const waiting = (pit) => queuePremove(stage, { pit });
    const [replaced, kept] = [await waiting(1), await waiting(2)];
    assert.equal(await replaced.outcome, false, "a replaced premove was made");
    await boraSows(stage, 1);
    assert.equal(await kept.outcome, true);
    assert.equal((await stage.events())[2].kind.value.pit.number, 2);

    const cancelled = await waiting(1);
    await client.do("cancelPremove");
    assert.equal(await cancelled.outcome, false);

    // Bora's last stone makes her pit 2 even, and takes it.
    const captured = await waiting(2);
    await boraSows(stage, 6);
    assert.equal(await captured.outcome, false);
    assert.equal((await stage.state()).version, 4);
  },
};

export const premoveInKos = {
  name: "in Kös a premove waits for the throw, and no longer",
  async run(stage) {
    const ers = [{ hole: 12, side: "SIDE_FIRST" }, { hole: 35, side: "SIDE_SECOND" }];
    // The usual seed throws Kös, Kös and Üçülünç. This one throws İkilinç, which a seat that has never thrown a Kös cannot use.
    const unlucky = btoa("c".repeat(32));
    for (const [gameId, seed, to, isMade] of [["legal", SEED, 15, true], ["illegal", SEED, 14, false], ["passed", unlucky, 14, false]]) {
      await stage.create({ gameId, kos: { start: { ers, seat: 1 } }, seed, clock: BLITZ });
      await stage.client.do("join", { game: gameId, player: "ayşe" });
      const { outcome } = await queuePremove(stage, { from: 12, to });
      await stage.advance(1, gameId);
      assert.equal(await outcome, isMade);
    }
  },
};

export const stalePremove = {
  name: "a premove is dropped if the set ends first, or the clock plays for its player",
  async run(stage) {
    const { client, fleet, proxy } = stage;
    const flag = (gameId, seat) => fleet.arbiter.adjustClock({ gameId, seat, change: { seconds: -3600n } });
    const premoveIn = async (gameId, clock) => {
      await stage.create({ gameId, seats: SECOND, mangala: { rules: { sets: 2 } }, clock: { turnTime: "3600s", ...clock } });
      await client.do("join", { game: gameId, player: "ayşe" });
      return queuePremove(stage, { pit: 1 });
    };
    // She starts the second set.
    const inLostSet = await premoveIn("sets", { timeoutLosesSet: true });
    await flag("sets", 1);
    assert.equal(await inLostSet.outcome, false, "a premove went on into the next set");

    const missed = await premoveIn("missed");
    proxy.fail();
    await stage.advance(1, "missed");
    await flag("missed", 2);
    await until("the clock has played", async () => (await stage.state("missed")).seats[1].timeouts > 0);
    while ((await stage.state("missed")).status.value.seat === 1) await stage.advance(1, "missed");
    proxy.mend();
    assert.equal(await missed.outcome, false, "a premove went on into a later turn");
  },
};

export const premoveBehindAMove = {
  name: "a premove is not the second half of a double tap, and waits for a move that is on its way",
  isEdited: true,
  async run(stage) {
    const { client, editor, fleet } = stage;
    await stage.createAndJoin({ clock: { turnTime: "36000s" } });
    let isReleased = false;
    editor.onRequest.makeMove = () => until("the move is released", () => isReleased);
    // It earns another turn.
    await assert.rejects(client.do("tapAndPremove", { pit: 4 }), { reason: "DOUBLE_TAP" });
    await letPass(stage, 400);
    const { outcome } = await queuePremove(stage, { pit: 1 });
    await fleet.games.offerDraw({ gameId: GAME, playerId: "bora" });
    await stage.catchUp();
    await letPass(stage, 200);
    assert.equal(editor.callsOf("makeMove").length, 1, "a draw offer set the premove off");
    isReleased = true;
    assert.equal(await outcome, true);
  },
};

export const signals = {
  name: "signals come and go, and one too many is refused at once",
  async run(stage) {
    const { client, fleet } = stage;
    await stage.createAndJoin();
    await until("Bora's signal has come", async () => {
      await fleet.games.sendSignal({ gameId: GAME, playerId: "bora", code: 9 }).catch(() => {});
      return client.signals.length > 0;
    });
    const sent = await Promise.allSettled([1, 2, 3, 4, 5, 6].map((code) => client.do("signal", { code })));
    const codes = sent.flatMap(({ status }, index) => (status === "fulfilled" ? index + 1 : []));
    assert.equal(sent.find(({ reason }) => reason)?.reason.reason, "LIMIT_REACHED");
    const own = () => client.signals.flatMap(([seat, code]) => (seat === 1 ? code : [])).toSorted();
    await until("her own have come", () => own().join() === codes.join());
    assert.deepEqual(client.signals[0], [2, 9]);
  },
};

export const abort = {
  name: "a player aborts the guide's game of blitz, and no game that does not allow it",
  async run(stage) {
    const { client } = stage;
    await stage.create({ gameId: "plain" });
    await client.do("join", { game: "plain", player: "ayşe" });
    await assert.rejects(client.do("abort"), { reason: "FORBIDDEN" });
    const guide = await readFile(new URL("../../../docs/blitz.md", import.meta.url), "utf8");
    await stage.create(JSON.parse(/```json(.*?)```/s.exec(guide)[1]));
    await client.do("join", { game: GAME, player: "ayşe" });
    const { timeLeftMs, banksMs } = await client.do("clocks");
    assert.ok(timeLeftMs <= 30_000 && banksMs[0] === 180_000, "the first move's limit is shown as the bank");
    await client.do("abort");
    assert.equal((await stage.state()).status.value.seat, 1);
    await client.shows("has ended", (view) => view.hasEnded);
  },
};

import assert from "node:assert/strict";
import { GAME, SEED, seatsOf } from "../stage.js";
import { until } from "../wait.js";

const isAway = async (fleet, seat) => (await fleet.games.getState({ gameId: GAME })).presence.absent.some((away) => away.seat === seat);

export const wholeGame = {
  name: "a whole game gives every event once, and then ends",
  async run(stage) {
    await stage.createAndJoin();
    while (await stage.playOn());
    await stage.catchUp();
    assert.equal(stage.client.view.connection, "closed");
    assert.equal(stage.client.view.throws, "none");
    assert.ifError((await until("the updates end", () => stage.client.ends[0])).error);
  },
};

export const longLog = {
  name: "a spectator who comes late gets a log of many messages with its state",
  async run(stage) {
    await stage.create({ kos: {}, seats: seatsOf("can", "bora"), allowSpectators: true, seed: SEED });
    while ((await stage.state()).version < 300) await stage.advance(10);
    await stage.client.do("join", { game: GAME });
    await stage.resign();
    await stage.catchUp();
    const [first] = stage.client.updates;
    assert.equal(first.events.length, first.version);
    assert.equal(stage.client.view.throws, "verified");
  },
};

export const cut = {
  name: "a lost connection is shown, and the stream resumes where it was",
  async run(stage) {
    await stage.createAndJoin();
    for (let round = 0; round < 2; round++) {
      stage.proxy.fail();
      await stage.client.shows("is reconnecting", (view) => view.connection === "reconnecting");
      await stage.advance(3);
      stage.proxy.mend();
      await stage.catchUp();
    }
  },
};

export const silence = {
  name: "a silent connection is given up for a new one",
  limits: { silenceMs: 1000, callTimeoutMs: 2000 },
  async run(stage) {
    await stage.createAndJoin();
    stage.proxy.stall();
    await stage.advance(3);
    await stage.catchUp();
  },
};

export const restarts = {
  name: "play goes on while each replica is killed, and stopped",
  async run(stage) {
    await stage.createAndJoin();
    for (const [index, signal] of [[0, "SIGKILL"], [1, "SIGKILL"], [0, "SIGTERM"], [1, "SIGTERM"]]) {
      await stage.fleet.stopReplica(index, signal);
      await stage.advance();
      for (let turn = 0; turn < 3; turn++) await stage.playOn();
      await stage.fleet.startReplica(index);
    }
    await stage.catchUp();
  },
};

export const connectionAge = {
  name: "play goes on while replicas close connections for their age",
  flags: ["--max-connection-age", "1s"],
  async run(stage) {
    await stage.createAndJoin({ kos: { rules: { quietTurnLimit: 2000 } } });
    const handovers = () => stage.client.updates.filter((update) => update.connection === "reconnecting").length;
    await until("the stream has moved twice", async () => (await stage.playOn()) && handovers() >= 2);
    await stage.catchUp();
  },
};

export const expiry = {
  name: "an expired token is renewed, though the callback fails once",
  async run(stage) {
    const { client, fleet } = stage;
    const answers = [() => fleet.token("--player", "ayşe", "--ttl", "3s"), () => null];
    let asked = 0;
    client.onToken = () => answers[asked++]?.() ?? (asked > 2 ? fleet.token("--player", "ayşe") : null);
    await stage.createAndJoin();
    await until("a third token is asked for", () => asked === 3);
    for (let turn = 0; turn < 3; turn++) await stage.playOn();
    await stage.catchUp();
    assert.equal(asked, 3, "a good token is not kept");
  },
};

export const badTokens = {
  name: "a refused token is renewed once, and a callback that keeps failing is reported",
  limits: { patienceMs: 3000 },
  async run(stage) {
    const { client } = stage;
    await stage.create();
    const join = () => client.do("join", { game: GAME, player: "ayşe" });
    client.onToken = () => null;
    await assert.rejects(join(), { reason: "NO_TOKEN" });
    client.onToken = () => "no.such.token";
    await assert.rejects(join(), { reason: "BAD_TOKEN" });
    const tokens = ["no.such.token", await stage.fleet.token("--player", "ayşe")];
    client.onToken = () => tokens.shift();
    await join();
    await stage.catchUp();
  },
};

export const anotherGame = {
  name: "a session ends if its id comes to name another game",
  isEdited: true,
  async run(stage) {
    await stage.createAndJoin();
    stage.editor.onMessage.watchGame = ({ game }) => void (game && (game.uid = "another"));
    stage.proxy.cut();
    assert.equal((await until("the updates end", () => stage.client.ends[0])).error?.reason, "GAME_NOT_FOUND");
    assert.equal(stage.client.view.isMyTurn, false);
  },
};

export const sleep = {
  name: "a sleeping app is away, and wakes to all that it missed on a new connection",
  limits: { callTimeoutMs: 2000 },
  async run(stage) {
    const { client, fleet, proxy } = stage;
    await stage.createAndJoin({ presence: {} });
    await until("Ayşe is present", async () => !(await isAway(fleet, 1)));
    await client.do("sleep");
    await client.shows("is asleep", (view) => view.connection === "asleep");
    await until("Ayşe is away", () => isAway(fleet, 1));
    await client.do("play");
    await client.shows("offers the spent turn no more", (view) => !view.isMyTurn);
    await stage.advance(3);
    await client.do("wake");
    await stage.catchUp();

    proxy.stall();
    await stage.advance(1);
    await client.do("wake");
    await stage.catchUp();
  },
};

export const frozen = {
  name: "an app that the system froze catches up, though its connection died unseen",
  limits: { silenceMs: 1000, callTimeoutMs: 2000 },
  async run(stage) {
    await stage.createAndJoin();
    stage.client.process.signal("SIGSTOP");
    await stage.advance(2);
    stage.proxy.stall();
    await stage.advance(2);
    stage.client.process.signal("SIGCONT");
    await stage.catchUp();
  },
};

export const historyChanged = {
  name: "when the service has lost moves, the app is told and starts again",
  async run(stage) {
    await stage.createAndJoin();
    const loseMoves = await stage.fleet.save(GAME);
    await stage.sow(1);
    await stage.catchUp();
    stage.proxy.fail();
    await loseMoves();
    await stage.sow(2);
    await stage.advance(1);
    stage.proxy.mend();
    await stage.catchUp();
    assert.equal(stage.client.updates.filter((update) => update.restarted).length, 1);
  },
};

export const closing = {
  name: "leaving closes the stream, and closing frees the connections and the process",
  async run(stage) {
    const { client, fleet, proxy } = stage;
    await stage.createAndJoin({ presence: {} });
    await client.do("follow", { player: "ayşe" });
    await until("Ayşe is present", async () => !(await isAway(fleet, 1)));
    await client.do("leave");
    await until("Ayşe is away", () => isAway(fleet, 1));
    assert.ifError((await until("the updates end", () => client.ends[0])).error);

    await client.do("join", { game: GAME, player: "ayşe" });
    await until("Ayşe is back", async () => !(await isAway(fleet, 1)));
    await client.do("close");
    await until("Ayşe is away again", () => isAway(fleet, 1));
    // A browser keeps idle connections for itself.
    if (stage.isWeb) return;
    await until("no connection is left", () => proxy.connections.size === 0);
    client.process.child.stdin.end();
    await until("the process exits", () => client.process.child.exitCode === 0);
  },
};

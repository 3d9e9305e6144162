import assert from "node:assert/strict";
import { GAME } from "../stage.js";

const throwsIn = (events) => events.filter((event) => event.kind.case === "sticksThrown");

/** Bora throws without entropy, and the connection is cut once. */
async function verdictOfShortGame(stage) {
  await stage.createAndJoin({ kos: {} });
  assert.equal(stage.client.view.throws, "pending");
  for (let turn = 0; turn < 6; turn++) await stage.playOn();
  stage.proxy.cut();
  await stage.resign();
  await stage.catchUp();
  return stage.client.view.throws;
}

function cheating(how, cheat) {
  return {
    name: `the throws fail their check if the server ${how}`,
    isEdited: true,
    async run(stage) {
      cheat(stage.editor);
      assert.equal(await verdictOfShortGame(stage), "failed", "the cheat went unseen");
    },
  };
}

const changingThrows = (change) => (editor) => {
  editor.onMessage.watchGame = ({ events }) => throwsIn(events).forEach((event) => change(event.kind.value));
};

export const fairThrows = {
  name: "throws carry entropy, and are verified at the end",
  async run(stage) {
    assert.equal(await verdictOfShortGame(stage), "verified", "fair throws failed");
    const [first] = throwsIn(await stage.events());
    assert.ok(first.kind.value.entropy.length >= 16);
  },
};

export const otherDevice = {
  name: "throws are verified with the entropy of the device that threw first",
  async run(stage) {
    await stage.create({ kos: {} });
    await stage.fleet.games.throwSticks({ gameId: GAME, playerId: "ayşe", entropy: Uint8Array.of(1, 2, 3) });
    await stage.client.do("join", { game: GAME, player: "ayşe" });
    const { version } = await stage.state();
    const hasThrown = async () => throwsIn(await stage.events()).some((event) => event.seat === 1 && event.version > version);
    while (!(await hasThrown())) await stage.playOn();
    await stage.resign();
    await stage.catchUp();
    assert.equal(stage.client.view.throws, "verified");
  },
};

export const turnedStick = cheating("turns a stick", changingThrows((thrown) => (thrown.open[0] = !thrown.open[0])));

export const miscount = cheating("miscounts a throw", changingThrows((thrown) => (thrown.result = thrown.result === 2 ? 3 : 2)));

export const swappedSeed = cheating("first showed another seed's hash", (editor) => {
  editor.onMessage.watchGame = ({ game }) => {
    game.seedHash[0] ^= 1;
    editor.onMessage.watchGame = undefined;
  };
});

export const swappedEntropy = cheating("puts its own entropy in place of the player's", (editor) => {
  editor.onRequest.throwSticks = (request) => void (request.entropy = new Uint8Array(16));
});

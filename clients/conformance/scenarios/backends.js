import assert from "node:assert/strict";
import { GAME } from "../stage.js";
import { until } from "../wait.js";

const backlog = async (fleet) => Number((await fleet.results.listSubscriptions({})).subscriptions[0]?.backlog);

export const lostReplies = {
  name: "a game is created once and a ruling made once, though their replies are lost",
  isBackend: true,
  async run(stage) {
    const { client, fleet, proxy } = stage;
    const gamesOfCan = async () => (await fleet.games.listGames({ playerId: "candan" })).games.map(({ game }) => game.gameId);
    const losingReply = async (marker, hasLanded, ...command) => {
      proxy.dropReplyTo(marker);
      const [value] = await Promise.all([client.do(...command), until("it lands", hasLanded).then(() => proxy.cut())]);
      return value;
    };
    await stage.create({ clock: { turnTime: "3600s", bank: "3600s" } });
    // It opens the connection, without which the next request might never leave.
    await client.do("addTime", { game: GAME });

    const gameId = await losingReply("candan", async () => (await gamesOfCan()).length > 0, "create", { player: "candan" });
    assert.deepEqual(await gamesOfCan(), [gameId], "there are two games");
    await client.do("addTime", { game: GAME });
    await losingReply(GAME, async () => (await stage.state()).version > 3, "addTime", { game: GAME });
    assert.equal((await stage.state()).version, 4, "the ruling was made twice");
  },
};

export const results = {
  name: "a result is acknowledged only after its handler, and the consumer outlasts a lost connection",
  isBackend: true,
  async run(stage) {
    const { client, fleet, proxy } = stage;
    await stage.create();
    await stage.resign();
    client.onHandle = () => null;
    await client.do("consumeResults");
    assert.equal((await until("the consumer ends", () => client.ends[0])).error.reason, "HANDLER");
    assert.equal(await backlog(fleet), 1, "it was acknowledged unhandled");

    client.onHandle = () => true;
    await client.do("consumeResults");
    await until("it is acknowledged", async () => (await backlog(fleet)) === 0);
    proxy.cut();
    await stage.create({ gameId: "later" });
    await stage.resign("later");
    await until("the later one is acknowledged", async () => client.handled.includes("later") && (await backlog(fleet)) === 0);
    assert.deepEqual(client.handled.slice(0, 2), [GAME, GAME]);
  },
};

export const notifications = {
  name: "notifications are handled and acknowledged",
  isBackend: true,
  async run(stage) {
    // More than may be unacknowledged at once.
    const games = Array.from({ length: 8 }, (_, index) => `game-${index}`);
    await stage.client.do("consumeNotifications");
    for (const gameId of games) await stage.create({ gameId, notifications: { delay: "0s" } });
    await until("both players of each game are told", () => stage.client.handled.length >= 16);
    assert.deepEqual(stage.client.handled.toSorted(), [...games, ...games].toSorted());
  },
};

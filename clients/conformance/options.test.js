import assert from "node:assert/strict";
import { test } from "node:test";
import * as web from "meydan-client";
import * as node from "meydan-client/node";

/** Nothing is sent, since a client connects only when it is used. */
const URL = "http://127.0.0.1:1";

test("a misspelt option of the TypeScript library is refused by name", async () => {
  for (const { connect } of [web, node]) {
    assert.throws(() => connect(URL, { patience: 1000 }), /no option "patience".*patienceMs/);
    const client = connect(URL);
    const misspelt = { signals: undefined };
    for (const use of [
      () => client.join("g", "ayşe", misspelt),
      () => client.follow({ playerId: "ayşe" }, misspelt),
      () => client.review("g", misspelt),
      () => client.games.getState({ gameId: "g" }, misspelt),
      () => client.consumeResults("ratings", () => {}, misspelt),
      () => client.consumeNotifications(() => {}, misspelt),
    ]) {
      await assert.rejects(async () => use(), /no option "signals"/);
    }
    client.close();
  }
});

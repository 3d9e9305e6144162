// What a scenario plays on. Ayşe uses the library, and the suite plays for everyone else.

import assert from "node:assert/strict";
import { fromJson } from "@bufbuild/protobuf";
import { CreateGameRequestSchema } from "meydan-client";
import { Driver } from "./driver.js";
import { Editor } from "./editor.js";
import { Fleet } from "./fleet.js";
import { Proxy } from "./proxy.js";
import { waitLimitMs } from "./wait.js";

export const GAME = "the-game";
export const SEED = btoa("s".repeat(32));
/** So long that a scenario never passes by a timeout that it did not ask for. */
const LONG_LIMITS = { callTimeoutMs: 120_000, silenceMs: 120_000, patienceMs: 120_000 };

export const seatsOf = (...players) => players.map((playerId) => ({ playerId }));

export class Stage {
  fleet = new Fleet();
  client = new Driver();

  static async run(scenario, library) {
    const stage = new Stage();
    try {
      await waitLimitMs.run(undefined, () => stage.#start(scenario, library));
      await scenario.run(stage);
    } finally {
      stage.proxy?.stop();
      stage.editor?.stop();
      await Promise.all([stage.client.process?.stop(), stage.fleet.stop()]);
    }
  }

  async #start({ flags, limits, hasDefaultLimits, isEdited, isBackend }, library) {
    const { fleet, client } = this;
    this.isWeb = library.isWeb;
    await client.start(library.launch);
    await fleet.start(flags);
    this.editor = isEdited ? new Editor(fleet, library.hasWebSockets) : undefined;
    await this.editor?.start();
    this.proxy = new Proxy(() => (isEdited ? [this.editor.port] : fleet.replicas.flatMap(({ port }) => port ?? [])));
    await this.proxy.start();
    client.onToken = () => (isBackend ? fleet.backendToken : fleet.token("--player", "ayşe"));
    await client.do("connect", { url: this.proxy.url, ...(hasDefaultLimits ? {} : LONG_LIMITS), ...limits });
  }

  /** `fields` are in protobuf's JSON. */
  create(fields = {}) {
    const setup = fields.kos ? {} : { mangala: {} };
    return this.fleet.games.createGame(fromJson(CreateGameRequestSchema, { gameId: GAME, seats: seatsOf("ayşe", "bora"), ...setup, ...fields }));
  }

  createAndJoin(fields) {
    return waitLimitMs.run(undefined, async () => {
      await this.create(fields);
      await this.client.do("join", { game: GAME, player: "ayşe" });
      await this.catchUp();
    });
  }

  async state(gameId = GAME) {
    return (await this.fleet.games.getState({ gameId })).state;
  }

  /** Takes whoever's turn it is, behind the library's back. */
  async advance(turns = 1, gameId = GAME) {
    for (let turn = 0; turn < turns; turn++) {
      const { playerId, mustThrow, legalMoves } = (await this.state(gameId)).status.value;
      if (mustThrow) await this.fleet.games.throwSticks({ gameId, playerId });
      else await this.fleet.games.makeMove({ gameId, playerId, move: legalMoves[0].move });
    }
  }

  sow(pit) {
    return this.fleet.games.makeMove({ gameId: GAME, playerId: "ayşe", move: { kind: { case: "mangala", value: { pit } } } });
  }

  resign(gameId = GAME) {
    return this.fleet.games.resign({ gameId, playerId: "bora" });
  }

  /** The next turn, through the library if it is Ayşe's. */
  async playOn() {
    const { version } = await this.state();
    const view = await this.client.shows("has caught up", (view) => view.version === version);
    if (view.isMyTurn) await this.client.do("play");
    else if (!view.hasEnded) await this.advance();
    return !view.hasEnded;
  }

  async events() {
    const events = [];
    for (;;) {
      const page = await this.fleet.games.listEvents({ gameId: GAME, afterVersion: events.length });
      events.push(...page.events);
      if (events.length === page.version) return events;
    }
  }

  /** The app has been given exactly the server's log. */
  async catchUp() {
    const log = (await this.events()).map((event) => [event.version, event.tag]);
    await this.client.shows("has caught up", (view) => view.version === log.length && ["live", "closed"].includes(view.connection));
    assert.deepEqual(this.client.log, log, "the app's events differ from the log");
  }
}

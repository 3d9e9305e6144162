// Measures what a slow link costs a blitz player, with each library as it comes. docs/blitz.md has the figures.

import { setTimeout as sleep } from "node:timers/promises";
import { durationMs } from "@bufbuild/protobuf/wkt";
import { LIBRARIES } from "./libraries.js";
import { Stage } from "./stage.js";

const ROUND_TRIP_MS = 300;
const JITTER_MS = 50;
const BANK_MS = 180_000;
const BLITZ = { bank: `${BANK_MS / 1000}s`, firstTurnGrace: "10s", forfeitAfter: 1 };
const ACTIONS = 40;
const DEATHS = 6;
const TAPS = 100;
const FOR_EVER_MS = 1e9;

const between = (least, most) => least + Math.random() * (most - least);

/** Ayşe's side of one game, against an opponent who answers at once. */
class Game {
  static #count = 0;

  static async join(stage, fields) {
    const id = `game${++Game.#count}`;
    await stage.create({ gameId: id, rated: true, ...fields });
    await stage.client.do("join", { game: id, player: "ayşe" });
    return Object.assign(new Game(), { stage, id });
  }

  /** Returns once the app shows her turn, or with false at the game's end. */
  async awaitTurn() {
    let state;
    while ((state = await this.stage.state(this.id)).status.case === "turn" && state.status.value.seat === 2) await this.stage.advance(1, this.id);
    const view = await this.stage.client.shows("has caught up", ({ version, isMyTurn, hasEnded }) => version === state.version && (isMyTurn || hasEnded));
    return !view.hasEnded;
  }

  /** Gives how long she really thought. */
  think(forMs, untilMsLeft = 0) {
    return this.stage.client.do("think", { forMs: Math.round(forMs), untilMsLeft });
  }

  /** The grace of the first turn would hide what that turn costs. */
  async passFirstTurn() {
    while ((await this.stage.state(this.id)).seats[1].ownTurns === 0 && (await this.awaitTurn())) {
      if ((await this.stage.state(this.id)).seats[1].ownTurns === 0) await this.think(0);
    }
  }

  /** Exact between her turns. */
  async chargedMs() {
    return BANK_MS - durationMs((await this.stage.state(this.id)).seats[0].bank);
  }

  async isHerTurn() {
    const { status } = await this.stage.state(this.id);
    return status.case === "turn" && status.value.seat === 1;
  }

  async end() {
    await this.stage.fleet.games.abortGame({ gameId: this.id }).catch(() => {});
    await this.stage.client.shows("has ended", (view) => view.hasEnded);
  }
}

/** What her bank was charged beyond her thinking, in percent of that. */
async function overcharge(stage, setup, clock) {
  let [chargedMs, thoughtMs, actions] = [0, 0, 0];
  while (actions < ACTIONS) {
    const game = await Game.join(stage, { ...setup, clock: { ...BLITZ, ...clock } });
    await game.passFirstTurn();
    while ((actions < ACTIONS || (await game.isHerTurn())) && (await game.awaitTurn())) {
      thoughtMs += await game.think(between(200, 800));
      actions++;
    }
    chargedMs += await game.chargedMs();
    await game.end();
  }
  return `${((100 * (chargedMs - thoughtMs)) / thoughtMs).toFixed(1)}%`;
}

/** The most that one death cost. They follow one another, so that all but the first find her quota spent. */
async function costOfDeadLink(stage, isOnHerTurn) {
  const game = await Game.join(stage, { mangala: { rules: { sets: 3 } }, clock: BLITZ });
  await game.passFirstTurn();
  await game.think(0);
  let mostMs = 0;
  for (let death = 0; death < DEATHS; death++) {
    while (await game.isHerTurn()) if (await game.awaitTurn()) await game.think(0);
    const beforeMs = await game.chargedMs();
    // At any point between two heartbeats.
    await sleep((1000 * death) / DEATHS);
    if (!isOnHerTurn) stage.proxy.stall();
    await game.awaitTurn();
    if (isOnHerTurn) stage.proxy.stall();
    const thoughtMs = await game.think(0);
    mostMs = Math.max(mostMs, (await game.chargedMs()) - beforeMs - thoughtMs);
  }
  await game.end();
  return `${(mostMs / 1000).toFixed(1)} s`;
}

async function lateTaps(stage) {
  let [taps, stood] = [0, 0];
  while (taps < TAPS) {
    const game = await Game.join(stage, { mangala: {}, clock: { turnTime: "1s", firstTurnGrace: "4s", forfeitAfter: 1 } });
    while (taps < TAPS && (await game.awaitTurn())) {
      taps++;
      stood += await game.think(FOR_EVER_MS, 100).then(() => 1, () => 0);
    }
    await game.end();
  }
  return `${stood} of ${taps}`;
}

async function measure(library) {
  const row = {};
  const run = async (stage) => {
    stage.proxy.delayMs = () => between(ROUND_TRIP_MS - JITTER_MS, ROUND_TRIP_MS + JITTER_MS) / 2;
    row["Mangala"] = await overcharge(stage, { mangala: {} });
    row["Kös"] = await overcharge(stage, { kos: {} });
    row["Mangala, no allowance"] = await overcharge(stage, { mangala: {} }, { lagAllowance: "0s" });
    row["dead on own turn"] = await costOfDeadLink(stage, true);
    row["dead on the other's"] = await costOfDeadLink(stage, false);
    row["late taps"] = await lateTaps(stage);
  };
  await Stage.run({ run, hasDefaultLimits: true, flags: ["--heartbeat", "15s"] }, library);
  return [library.name, row];
}

const named = process.argv.slice(2);
const chosen = LIBRARIES.filter(({ name }) => named.length === 0 || named.includes(name));
console.table(Object.fromEntries(await Promise.all(chosen.map(measure))));

// SCREENSHOTS names a folder for a picture of each page that is looked at.

import { randomUUID } from "node:crypto";
import { test as base, type BrowserContextOptions, expect, type Locator, type Page } from "@playwright/test";
import axe from "axe-core";
import type { Client, GameState, LegalMove } from "meydan-client";
import { startServers } from "./servers";

export { expect };
export const PHONE = { viewport: { width: 375, height: 667 } };
export const SIDEWAYS = { viewport: { width: 667, height: 340 } };
export const DESKTOP = { viewport: { width: 1180, height: 720 }, hasTouch: false, deviceScaleFactor: 1 };
export const MOVING = { reducedMotion: "no-preference" } as const;

/** Firefox reports these as errors of the page, which may have no other. */
const FAILED_CONNECTION = /CORS request did not succeed|can’t establish a connection|was interrupted while the page was loading/;

export type Servers = Awaited<ReturnType<typeof startServers>>;
type Request = Parameters<Client["games"]["createGame"]>[0];
export type Open = (player: string, hash?: string, options?: BrowserContextOptions) => Promise<Page>;

export const test = base.extend<{ open: Open; games: Games }, { servers: Servers }>({
  servers: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
    async ({}, provide) => {
      const servers = await startServers("redis");
      await provide(servers);
      await servers.stop();
    },
    { scope: "worker" },
  ],
  games: ({ servers }, provide) => provide(new Games(servers.backend)),
  /** Each page is a device of its own: a new visitor's, or that of a member whose id is their name. */
  open: async ({ browser, browserName, servers }, provide) => {
    await provide(async (player, hash = "", { reducedMotion = "reduce", ...options } = {}) => {
      const isFirefox = browserName === "firefox";
      const context = await browser.newContext({ ...PHONE, hasTouch: true, deviceScaleFactor: 2, locale: "en", ...(isFirefox ? {} : { reducedMotion }), ...options });
      // Firefox's driver cannot emulate that preference.
      if (isFirefox && reducedMotion === "reduce") await context.addInitScript(() => void (window.matchMedia = matchMedia.bind(window, "all")));
      if (player) await context.addCookies([{ name: "device", value: servers.enrol(player), url: servers.url }]);
      const page = await context.newPage();
      page.on("pageerror", (error) => expect.soft(String(error)).toMatch(FAILED_CONNECTION));
      await page.goto(`${servers.url}#${hash}`);
      return page;
    });
    await Promise.all(browser.contexts().map((context) => context.close()));
  },
});

export function seats(...names: (string | number)[]) {
  return names.map((value) => ({ occupant: typeof value === "string" ? { case: "playerId" as const, value } : { case: "bot" as const, value } }));
}

/** Each row is six pits and a store. */
export function mangala(first?: number[], second?: number[], rules = {}): Request {
  const row = (stones: number[]) => ({ pits: stones.slice(0, 6), store: stones[6] });
  return { setup: { case: "mangala", value: { rules, start: first && second && { first: row(first), second: row(second), toMove: 1 } } } };
}

/** The seed is fixed, but a page's own entropy changes its throws. */
export function kosEndgame(rights: number[] = []): Request {
  const ers = [
    ...[{ hole: 7 }, { hole: 12, horned: true }, { hole: 18, returned: true }, { hole: 27 }].map((er) => ({ ...er, side: 1 })),
    ...[{ hole: 15 }, { hole: 23, returned: true }, { hole: 38 }].map((er) => ({ ...er, side: 2 })),
  ];
  const start = { ers, seat: 1, rights, qualifiedSeats: [1, 2], openedSides: [1, 2] };
  return { seed: new Uint8Array(32), setup: { case: "kos", value: { start, rules: { quietTurnLimit: 6 } } } };
}

/** The test's own calls, as a backend's. */
export class Games {
  constructor(readonly client: Client) {}

  /** Ayşe against Bora, unless the requests say otherwise. */
  async create(...requests: Request[]) {
    const gameId = randomUUID();
    await this.client.games.createGame(Object.assign({ gameId, seats: seats("Ayşe", "Bora"), allowSpectators: true }, ...requests));
    return gameId;
  }

  async state(gameId: string) {
    return (await this.client.games.getState({ gameId })).state!;
  }

  async kinds(gameId: string) {
    return (await this.client.games.listEvents({ gameId })).events.map(({ kind }) => kind.case);
  }

  sow(gameId: string, playerId: string, pit: number) {
    return this.client.games.makeMove({ gameId, playerId, move: { kind: { case: "mangala", value: { pit } } } });
  }

  /** The fields by which a call acts for that seat. */
  async as(gameId: string, seat: number) {
    return { gameId, playerId: (await this.state(gameId)).seats[seat - 1].occupant!.occupant.value as string };
  }

  /** Plays for every seat, by default with the first legal move, until `isEnough` or the end. */
  async playOut(gameId: string, isEnough: (state: GameState) => unknown = () => false, choose: (moves: LegalMove[], seat: number) => LegalMove = (moves) => moves[0]) {
    const { games } = this.client;
    let state = await this.state(gameId);
    while (state.status.case === "turn" && !isEnough(state)) {
      const { playerId, seat, mustThrow, legalMoves } = state.status.value;
      if (!playerId) state = await this.state(gameId);
      else state = (await (mustThrow ? games.throwSticks({ gameId, playerId }) : games.makeMove({ gameId, playerId, move: choose(legalMoves, seat).move }))).state!;
    }
    return state;
  }

  /** The state, once it is past `version` and every page shows it. */
  async shownAfter(gameId: string, version: number, ...pages: Page[]) {
    await expect.poll(async () => (await this.state(gameId)).version).toBeGreaterThan(version);
    const state = await this.state(gameId);
    for (const page of pages) await expect(page.locator(".table")).toHaveAttribute("data-version", String(state.version));
    return state;
  }
}

export function button(page: Page | Locator, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

/** Firefox's driver has no touch, so there a tap is a click. */
export function finger(page: Page) {
  const hasTouch = page.context().browser()!.browserType().name() === "chromium";
  return {
    tap: (control: Locator) => (hasTouch ? control.tap() : control.click()),
    tapAt: (x: number, y: number) => (hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y)),
  };
}

export function pit(page: Page, number: number) {
  return page.locator("button.pit").nth(number - 1);
}

export function hole(page: Page, number: number) {
  return page.locator(".hole").nth(number - 1);
}

export function heading(page: Page) {
  return page.locator(".story h2");
}

/** Playwright's own `goBack` can wait for ever in Firefox, for a load that a change of hash does not make. */
export async function goBack(page: Page) {
  await page.evaluate(() => new Promise<void>((arrived) => {
    addEventListener("hashchange", () => setTimeout(arrived), { once: true });
    history.back();
  }));
}

export function notices(page: Page) {
  return page.locator(".notices");
}

export function hashOf(page: Page) {
  return new URL(page.url()).hash.slice(1);
}

/** Presses a button of the table, and the one that confirms it. */
export async function confirm(page: Page, action: string, confirmation = action) {
  await button(page, action).click();
  await button(page.getByRole("dialog"), confirmation).click();
}

export function haveBothMoved({ seats }: GameState) {
  return seats.every(({ ownTurns }) => ownTurns > 0);
}

export const KOS = "Throw four sticks";
export const FRIEND = /^A friend$/;

/** Fills in the form that the page shows, with the options that have these labels, and sends it. */
export async function sendForm(page: Page, name: string, ...labels: (string | RegExp)[]) {
  await page.locator("summary").click();
  for (const label of labels) await page.getByLabel(label).click();
  await page.getByLabel("Your name").fill(name);
  await button(page, "Start the game").click();
  await page.waitForURL(/#(game|invitation|quick)=/);
}

export async function takeSeat(page: Page, name: string, seat: string | RegExp = /^Play against/) {
  await page.getByLabel("Your name").fill(name);
  await button(page, seat).click();
}

/** Two new visitors at a game that Ayşe made with the form, and whose link Bora opened. */
export async function playFriend(open: Open, labels: string[] = [], options?: BrowserContextOptions) {
  const ayse = await open("", "", options);
  const isAgainstBots = labels.includes("Two against two");
  await sendForm(ayse, "Ayşe", ...(isAgainstBots ? [] : [FRIEND]), ...labels);
  const bora = await open("", hashOf(ayse), options);
  await takeSeat(bora, "Bora", /^Play (against|with) Ayşe/);
  for (const page of [ayse, bora]) await expect(heading(page)).toBeVisible();
  return { ayse, bora, gameId: gameIdOf(ayse) };
}

export function gameIdOf(page: Page) {
  return new URLSearchParams(hashOf(page)).get("game")!;
}

/** Checks the page with axe, and that it does not scroll sideways. */
export async function look(page: Page, name: string) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, animations: "disabled" });
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
  expect.soft(violations.map(({ id, nodes }) => [name, id, nodes[0].html, nodes[0].failureSummary])).toEqual([]);
}

/** As a tab that is behind another, which a headless browser's never is. It runs in the page. */
export function setHidden(value: boolean) {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}

/** Loads the page again, and stops its timers once `ready` is enabled. */
export async function stopTimers(page: Page, ready: Locator) {
  await page.clock.install();
  await page.reload();
  await expect(ready).toBeEnabled();
  await page.clock.pauseAt(Date.now() + 20_000);
}

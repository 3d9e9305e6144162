// SCREENSHOTS names a folder for a picture of each page that is looked at.

import { randomUUID } from "node:crypto";
import { test as base, type BrowserContextOptions, expect, type Locator, type Page } from "@playwright/test";
import axe from "axe-core";
import type { Client, GameState } from "meydan-client";
import { startServers } from "./servers";

export { expect };
export const PHONE = { viewport: { width: 375, height: 667 } };
export const SIDEWAYS = { viewport: { width: 667, height: 340 } };
export const DESKTOP = { viewport: { width: 1180, height: 720 }, hasTouch: false, deviceScaleFactor: 1 };
export const MOVING = { reducedMotion: "no-preference" } as const;

type Servers = Awaited<ReturnType<typeof startServers>>;
type Request = Parameters<Client["games"]["createGame"]>[0];
export type Open = (player: string, hash?: string, options?: BrowserContextOptions) => Promise<Page>;

export const test = base.extend<{ open: Open; games: Games }, { servers: Servers }>({
  servers: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
    async ({}, provide) => {
      const servers = await startServers();
      await provide(servers);
      await servers.stop();
    },
    { scope: "worker" },
  ],
  games: ({ servers }, provide) => provide(new Games(servers.backend)),
  /** Each page is a device of its own, on which that player has played before. */
  open: async ({ browser, servers }, provide) => {
    await provide(async (player, hash = "", options = {}) => {
      const storageState = { cookies: [], origins: [{ origin: new URL(servers.url).origin, localStorage: [{ name: "player", value: player }] }] };
      const page = await browser.newPage({ ...PHONE, hasTouch: true, deviceScaleFactor: 2, locale: "en", reducedMotion: "reduce", storageState, ...options });
      page.on("pageerror", (error) => expect.soft(error).toBeUndefined());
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
class Games {
  constructor(readonly client: Client) {}

  /** Ayşe against Bora, unless the requests say otherwise. */
  async create(...requests: Request[]) {
    const gameId = randomUUID();
    await this.client.games.createGame(Object.assign({ gameId, seats: seats("Ayşe", "Bora") }, ...requests));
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

  /** With the first legal move each time, for every seat. */
  async playOut(gameId: string) {
    for (let state: GameState | undefined = await this.state(gameId); state?.status.case === "turn"; ) {
      const { playerId, mustThrow, legalMoves } = state.status.value;
      const { games } = this.client;
      ({ state } = await (mustThrow ? games.throwSticks({ gameId, playerId }) : games.makeMove({ gameId, playerId, move: legalMoves[0].move })));
    }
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

export function pit(page: Page, number: number) {
  return page.locator("button.pit").nth(number - 1);
}

export function hole(page: Page, number: number) {
  return page.locator(".hole").nth(number - 1);
}

export function heading(page: Page) {
  return page.locator(".story h2");
}

export function gameIdOf(page: Page) {
  return new URLSearchParams(new URL(page.url()).hash.slice(1)).get("game")!;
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

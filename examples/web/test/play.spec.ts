// SCREENSHOTS names a folder for pictures of each page.

import { writeFileSync } from "node:fs";
import { type Browser, type BrowserContextOptions, expect, type Page, test } from "@playwright/test";
import { throwsHold } from "../src/throws";
import { meydan, startServers } from "./servers";

const PHONE = { viewport: { width: 375, height: 740 }, deviceScaleFactor: 2, locale: "en" };
const DESKTOP = { viewport: { width: 1180, height: 720 }, locale: "en" };
const STILL = { reducedMotion: "reduce" } as const;
const seats = ["ayşe", "bora"].map((value) => ({ occupant: { case: "playerId" as const, value } }));

let servers: Awaited<ReturnType<typeof startServers>>;
test.beforeAll(async () => void (servers = await startServers()));
test.afterAll(() => servers.stop());
test.afterEach(({ browser }) => Promise.all(browser.contexts().map((context) => context.close())));

async function open(browser: Browser, options: BrowserContextOptions, url: string) {
  const page = await browser.newPage(options);
  page.on("pageerror", (error) => expect.soft(error).toBeUndefined());
  await page.goto(url);
  return page;
}

async function look(page: Page, name: string) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, animations: "disabled" });
}

/** The state, once every page shows it. */
async function settled(gameId: string, pages: Page[], after: number) {
  await expect.poll(async () => (await servers.games.getState({ gameId })).state!.version).toBeGreaterThan(after);
  const state = (await servers.games.getState({ gameId })).state!;
  for (const page of pages) await expect(page.locator(".table")).toHaveAttribute("data-version", String(state.version));
  return state;
}

/** Acts while the replica is down, and starts it again once the page has noticed. */
async function acrossRestart(page: Page, act: () => Promise<void>) {
  await servers.killReplica();
  await act();
  await expect(page.locator(".connection")).not.toBeEmpty();
  await servers.startReplica();
  await expect(page.locator(".connection")).toBeEmpty();
}

test("two pages play a whole game of Mangala through a restart", async ({ browser }) => {
  const host = await open(browser, { ...PHONE, ...STILL }, servers.url);
  await look(host, "lobby-phone");
  await host.getByLabel("Friend", { exact: true }).check();
  await host.getByLabel("2 min").check();
  await host.getByLabel("Your name").fill("Ayşe");
  await host.getByLabel("Your friend’s name").fill("Bora");
  await host.getByRole("button", { name: "Start the game" }).click();
  const link = (await host.getByRole("link", { name: "Link for Bora" }).getAttribute("href"))!;
  const guest = await open(browser, { ...DESKTOP, ...STILL }, link);
  const [pages, gameId] = [[host, guest], new URLSearchParams(new URL(link).hash.slice(1)).get("game")!];

  const box = async (label: RegExp) => (await guest.getByLabel(label).boundingBox())!;
  expect((await box(/^Bora, pit 1/)).y).toBeGreaterThan((await box(/^Ayşe, pit 1/)).y);
  expect((await box(/^Bora, store/)).x).toBeGreaterThan((await box(/^Bora, pit 6/)).x);
  await expect(host.locator(".playable")).toHaveCount(6);
  await expect(host.locator(".active .clock")).toHaveText(/^[34]:\d\d$/);

  const notices = new Set<string>();
  let state = await settled(gameId, pages, 0);
  while (state.status.case === "turn") {
    const { seat, legalMoves } = state.status.value;
    const [mover, waiter] = seat === 1 ? pages : [guest, host];
    await expect(mover.locator(".playable")).toHaveCount(legalMoves.length);
    await expect(waiter.locator(".playable")).toHaveCount(0);
    if (notices.size < 4 && state.version < 16 && (await mover.locator(".place.emptied").count())) await look(mover, `mangala-${seat}`);
    const choice = state.version === 1 ? 3 : Math.max(0, legalMoves.findIndex((legal) => legal.captures));
    const sow = () => (seat === 1 ? mover.locator(".playable").nth(choice).click() : mover.locator(".playable").nth(choice).press("Enter"));
    await (state.version === 9 ? acrossRestart(mover, sow) : sow());
    const before = state.version;
    state = await settled(gameId, pages, before);
    expect(state.status.case === "outcome" || state.version === before + 1).toBe(true);
    notices.add((await waiter.locator(".notice").innerText()).replace(/\d+/, "N"));
  }
  expect([...notices]).toEqual(expect.arrayContaining(["Another turn!", "Stones captured: N!"]));
  for (const page of pages) await expect(page.locator(".status")).toHaveText(/ won|A draw/);
});

test("two pages play a Kös endgame through a restart, and check its throws", async ({ browser }) => {
  const ers = [
    ...[{ hole: 7 }, { hole: 12, horned: true }, { hole: 18, returned: true }, { hole: 27 }].map((er) => ({ ...er, side: 1 })),
    ...[{ hole: 16 }, { hole: 23, returned: true }, { hole: 38 }].map((er) => ({ ...er, side: 2 })),
  ];
  const start = { ers, seat: 1, qualifiedSeats: [1, 2], openedSides: [1, 2] };
  const [gameId, seed] = ["kos", Uint8Array.from({ length: 32 }, (_, index) => index)];
  const { game } = await servers.games.createGame({ gameId, seats, seed, setup: { case: "kos", value: { start, rules: { quietTurnLimit: 30 } } } });
  const pages = [
    await open(browser, { ...PHONE, ...STILL }, `${servers.url}#game=kos&seat=1`),
    await open(browser, { ...DESKTOP, ...STILL, locale: "tr" }, `${servers.url}#game=kos&seat=2`),
  ];

  let state = await settled(gameId, pages, 0);
  const pictured = new Set<number>();
  for (let step = 0; state.status.case === "turn"; step++) {
    const { seat, mustThrow, legalMoves } = state.status.value;
    const page = pages[seat - 1];
    const act = async () => {
      if (mustThrow) return page.getByRole("button", { name: ["Throw the sticks", "Çubukları at"][seat - 1] }).press("Enter");
      const { kind } = (legalMoves.find((legal) => legal.captures) ?? legalMoves[0]).move!;
      if (kind.case !== "kos") throw new Error("expected a move of an er");
      await page.locator(".hole").nth(kind.value.fromHole - 1).click();
      const targets = legalMoves.filter(({ move }) => move?.kind.case === "kos" && move.kind.value.fromHole === kind.value.fromHole);
      await expect(page.locator(".target")).toHaveCount(targets.length);
      if (pictured.size < pictured.add(seat).size) await look(page, `kos-${seat}`);
      await page.locator(".hole").nth(kind.value.toHole - 1).click();
    };
    await (step === 4 ? acrossRestart(page, act) : act());
    state = await settled(gameId, pages, state.version);
  }
  await expect(pages[0].locator(".verified")).toHaveText("✓ Every throw matches the seed");
  await expect(pages[1].locator(".verified")).toHaveText("✓ Bütün atışlar tohumla uyuşuyor");

  const { events } = await servers.games.listEvents({ gameId });
  expect(await throwsHold(seed.toReversed(), game!.seedHash, events)).toBe(false);
  expect(await throwsHold(seed, game!.seedHash, events.slice(2))).toBe(false);
});

test("a sowing is animated stone by stone, a bot declines a draw, and a name stays text", async ({ browser }) => {
  const page = await open(browser, PHONE, servers.url);
  const name = "<img src=x onerror=alert(1)>";
  await page.getByLabel("Your name").fill(name);
  await page.getByRole("button", { name: "Start the game" }).click();
  await expect(page.locator(".playable")).toHaveCount(6);
  await page.evaluate(() => {
    const count = document.querySelectorAll("button.pit .count")[3];
    new MutationObserver(() => (document.title += count.textContent)).observe(count, { childList: true });
  });
  await page.keyboard.press("4");
  await expect(page.locator(".notice")).toHaveText("Another turn!");
  await expect(page).toHaveTitle(/4321/);

  await page.getByRole("button", { name: "Offer a draw" }).click();
  await expect(page.locator(".notice")).toContainText("Medium bot declines the draw");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Resign" }).click();
  await expect(page.locator(".status")).toHaveText(`Medium bot won · ${name} resigned`);
  await expect(page.locator("img")).toHaveCount(0);
  await look(page, "ended-phone");
});

test("a spectator is told of the clock's move and of a mars", async ({ browser }) => {
  const start = { first: { pits: [0, 0, 0, 0, 1, 0], store: 40 }, second: { pits: [0, 0, 0, 0, 0, 2], store: 5 }, toMove: 1 };
  const clock = { turnTime: { nanos: 200_000_000 }, firstTurnGrace: { seconds: 3600n } };
  await servers.games.createGame({ gameId: "mars", seats, clock, setup: { case: "mangala", value: { start } } });
  const page = await open(browser, { ...PHONE, ...STILL }, `${servers.url}#game=mars`);
  await expect(page.locator(".status")).toHaveText("ayşe to play");
  await expect(page.locator(".playable, .actions button")).toHaveCount(0);
  for (const [playerId, pit] of [["ayşe", 5], ["bora", 6]] as const) {
    await servers.games.makeMove({ gameId: "mars", playerId, move: { kind: { case: "mangala", value: { pit } } } });
  }
  await expect(page.locator(".notice")).toHaveText(/the clock played for (ayşe|bora) · Mars!/);
});

test("a server with a key asks each player for their token", async ({ browser }) => {
  await servers.games.createGame({ gameId: "locked", seats, setup: { case: "mangala", value: {} } });
  const key = ["--jwt-secret-file", test.info().outputPath("secret")];
  writeFileSync(key[1], "x".repeat(32));
  await servers.killReplica();
  await servers.startReplica(...key);
  const pages = [];
  for (const [seat, player] of ["ayşe", "bora"].entries()) {
    const page = await open(browser, PHONE, `${servers.url}#game=locked&seat=${seat + 1}`);
    await page.getByLabel("Token").fill(meydan("token", ...key, "--player", player));
    await page.keyboard.press("Enter");
    pages.push(page);
  }
  await pages[0].getByRole("button", { name: "Offer a draw" }).click();
  await pages[1].getByRole("button", { name: "Accept the draw" }).click();
  await expect(pages[0].locator(".status")).toHaveText("A draw");
});

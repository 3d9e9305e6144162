import type { Locator, Page } from "@playwright/test";
import { button, expect, heading, kosEndgame, look, mangala, PHONE, pit, SIDEWAYS, test } from "./support";

/**
 * The second tap comes when the page shows the first one's effect, which is the worst moment. Both bear the same time,
 * so that a slow machine cannot turn them into separate taps.
 */
async function doubleTap(page: Page, control: Locator, hasTakenEffect: (spot: number[]) => Promise<unknown>) {
  await expect(control).toBeEnabled();
  const { x, y, width, height } = (await control.boundingBox())!;
  const spot = [x + width / 3, y + height / 2] as const;
  const tap = () => page.touchscreen.tap(...spot);
  await page.evaluate(() => {
    const now = performance.now();
    Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => now, configurable: true });
  });
  await tap();
  await hasTakenEffect([...spot]);
  await tap();
  await page.evaluate(() => Reflect.deleteProperty(MouseEvent.prototype, "timeStamp"));
}

/** The page sends one thing at a time, so once this is in the log, any stray action would be too. */
async function resign(page: Page) {
  await button(page, "Resign").click();
  await button(page.getByRole("dialog"), "Resign").click();
  await expect(heading(page)).toHaveText(/ won/);
}

for (const [name, screen] of Object.entries({ upright: PHONE, sideways: SIDEWAYS })) {
  test(`a double tap on Throw throws once and keeps the turn, ${name}`, async ({ games, open }) => {
    const gameId = await games.create(kosEndgame());
    const page = await open("Ayşe", `game=${gameId}`, screen);
    const places = () => Promise.all(["Throw", "Waive"].map((name) => button(page, name).boundingBox()));
    const before = await places();
    await doubleTap(page, button(page, "Throw"), () => expect(button(page, "Waive")).toBeEnabled());
    expect(await places()).toEqual(before);
    await expect(heading(page)).toHaveText("Your turn");
    await resign(page);
    expect(new Set(await games.kinds(gameId))).toEqual(new Set(["gameCreated", "sticksThrown", "gameEnded"]));
  });
}

test("a double tap on a pit does not spend the extra turn", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`);
  await doubleTap(page, pit(page, 4), async () => {
    await expect(page.getByRole("log")).toContainText("another turn");
    await expect(pit(page, 4)).toBeEnabled();
  });
  await resign(page);
  expect(await games.kinds(gameId)).toEqual(["gameCreated", "pitSown", "gameEnded"]);
});

test("a double tap on Decline leaves the finger on nothing", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`);
  await games.client.games.offerDraw({ gameId, playerId: "Bora" });
  await expect(button(page, "Decline")).toBeEnabled();
  await look(page, "draw-offer");
  await doubleTap(page, button(page, "Decline"), () => expect(button(page, "Decline")).toBeHidden());
  await expect(page.getByRole("dialog")).toBeHidden();
  await resign(page);
  expect(await games.kinds(gameId)).toEqual(["gameCreated", "drawOffered", "drawDeclined", "gameEnded"]);
});

test("Accept does nothing in the instant that it appears", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`);
  await expect(heading(page)).toHaveText("Your turn");
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const accept = [...document.querySelectorAll("button")].find(({ textContent }) => textContent === "Accept");
      accept?.click();
      if (accept) observer.disconnect();
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  await games.client.games.offerDraw({ gameId, playerId: "Bora" });
  await button(page, "Decline").click();
  await expect.poll(() => games.kinds(gameId)).toEqual(["gameCreated", "drawOffered", "drawDeclined"]);
});

test("waiving asks first", async ({ games, open }) => {
  const gameId = await games.create(kosEndgame([2, 3]));
  const page = await open("Ayşe", `game=${gameId}`);
  await button(page, "Waive").click();
  await expect(page.getByRole("dialog")).toContainText("End your turn without using 2, 3?");
  await look(page, "waive");
  await button(page.getByRole("dialog"), "Waive").click();
  await expect.poll(() => games.kinds(gameId)).toEqual(["gameCreated", "rightsWaived"]);
});

test("a double tap that closes a dialog does not reach the board", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`, { viewport: { width: 390, height: 844 } });
  await expect(pit(page, 1)).toBeEnabled();
  await button(page, "Resign").click();
  await doubleTap(page, button(page, "Cancel"), async (spot) => {
    await expect(page.getByRole("dialog")).toBeHidden();
    const isOverAPit = await page.evaluate(([x, y]) => document.elementFromPoint(x, y)?.closest(".pit.playable") !== null, spot);
    expect(isOverAPit).toBe(true);
  });
  await resign(page);
  expect(await games.kinds(gameId)).toEqual(["gameCreated", "gameEnded"]);
});

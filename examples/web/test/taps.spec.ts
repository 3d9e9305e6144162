import type { Locator, Page } from "@playwright/test";
import { button, confirm, expect, finger, heading, kosEndgame, look, mangala, PHONE, pit, SIDEWAYS, stopTimers, test } from "./support";

/**
 * The second tap comes when the page shows the first one's effect, which is the worst moment. Both bear the same time,
 * so that a slow machine cannot turn them into separate taps.
 */
async function doubleTap(page: Page, control: Locator, hasTakenEffect: (spot: number[]) => Promise<unknown>) {
  await expect(control).toBeEnabled();
  const { x, y, width, height } = (await control.boundingBox())!;
  const spot = [x + width / 3, y + height / 2] as const;
  const tap = () => finger(page).tapAt(...spot);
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
  await confirm(page, "Resign");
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

test("Accept does nothing for a moment after it appears, and no news moves it", async ({ games, open, servers }) => {
  const gameId = await games.create(kosEndgame());
  const page = await open("Ayşe", `game=${gameId}`, SIDEWAYS);
  await stopTimers(page, button(page, "Throw"));
  await games.client.games.offerDraw({ gameId, playerId: "Bora" });
  await expect(button(page, "Accept")).toBeVisible();
  await page.clock.runFor(500);
  await button(page, "Accept").click({ force: true });
  await page.clock.resume();

  const place = await button(page, "Accept").boundingBox();
  await servers.killReplica();
  await expect(page.locator(".notices")).toContainText("Reconnecting");
  expect(await button(page, "Accept").boundingBox()).toEqual(place);
  await look(page, "draw-offer-sideways");
  await servers.startReplica();
  await button(page, "Decline").click();
  await expect.poll(() => games.kinds(gameId)).toEqual(["gameCreated", "drawOffered", "drawDeclined"]);
});

for (const [name, screen] of Object.entries({ upright: PHONE, sideways: SIDEWAYS })) {
  test(`waiving, a draw and resigning ask first, clear of the finger, ${name}`, async ({ games, open }) => {
    const gameId = await games.create(kosEndgame([2, 3]));
    const page = await open("Ayşe", `game=${gameId}`, screen);
    for (const opener of ["Resign", "Draw", "Waive"]) {
      const { y } = (await button(page, opener).boundingBox())!;
      await button(page, opener).click();
      const dialog = (await page.getByRole("dialog").boundingBox())!;
      expect(dialog.y + dialog.height).toBeLessThan(y);
      if (opener !== "Waive") await button(page, "Cancel").click();
    }
    await expect(page.getByRole("dialog")).toContainText("End your turn without using 2, 3?");
    await look(page, `waive-${name}`);
    await button(page, "End my turn").click();
    await expect.poll(() => games.kinds(gameId)).toEqual(["gameCreated", "rightsWaived"]);
  });
}

test("the question of offering a draw closes once it would accept one", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`);
  await button(page, "Draw").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await games.client.games.offerDraw({ gameId, playerId: "Bora" });
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("a double tap that closes a dialog does not reach the board", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`, { viewport: { width: 1180, height: 600 } });
  await expect(pit(page, 1)).toBeEnabled();
  await button(page, "Share").click();
  await doubleTap(page, button(page, "Close"), async (spot) => {
    await expect(page.getByRole("dialog")).toBeHidden();
    const isOverAPit = await page.evaluate(([x, y]) => document.elementFromPoint(x, y)?.closest(".pit.playable") instanceof Element, spot);
    expect(isOverAPit).toBe(true);
  });
  await resign(page);
  expect(await games.kinds(gameId)).toEqual(["gameCreated", "gameEnded"]);
});

test("a position that comes without an animation cannot be played at once", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`);
  await stopTimers(page, pit(page, 2));
  await games.sow(gameId, "Ayşe", 1);
  await games.sow(gameId, "Bora", 1);
  await games.shownAfter(gameId, 2, page);
  await page.clock.runFor(500);
  await expect(pit(page, 2)).toBeDisabled();
  await page.clock.resume();
  await expect(pit(page, 2)).toBeEnabled();
});

import type { Page } from "@playwright/test";
import { Leftover } from "meydan-client";
import { button, confirm, DESKTOP, expect, finger, gameIdOf, goBack, heading, hole, kosEndgame, look, mangala, MOVING, PHONE, pit, SIDEWAYS, test } from "./support";

/** Lists on the body each place that the sowing hand passes. */
async function recordSowing(page: Page) {
  await page.evaluate(() => {
    const seen = new Set<string>();
    new MutationObserver(() => {
      const handed = document.querySelector(".handed");
      if (handed) document.body.dataset.seen = [...seen.add(handed.ariaLabel!)].join("; ");
    }).observe(document.querySelector(".board")!, { attributes: true, subtree: true });
  });
}

test("two pages play a whole game of Mangala, one by keyboard, and then a rematch", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const pages = [await open("Ayşe", `game=${gameId}`), await open("Bora", `game=${gameId}`, DESKTOP)];
  let state = await games.shownAfter(gameId, 0, ...pages);
  while (state.status.case === "turn") {
    const { seat, legalMoves } = state.status.value;
    const [mover, waiter] = seat === 1 ? pages : pages.toReversed();
    await expect(mover.locator(".playable")).toHaveCount(legalMoves.length);
    await expect(waiter.locator(".playable")).toHaveCount(0);
    const { kind } = (legalMoves.find((legal) => legal.captures) ?? legalMoves.at(-1)!).move!;
    const number = kind.case === "mangala" ? kind.value.pit : 0;
    if ([7, 8].includes(state.version)) await look(mover, `mangala-${seat}`);
    await (seat === 1 ? finger(mover).tap(pit(mover, number)) : mover.keyboard.press(String(number)));
    state = await games.shownAfter(gameId, state.version, ...pages);
  }
  for (const page of pages) await expect(heading(page)).toHaveText(/ won|A draw/);
  await look(pages[0], "ended");

  await confirm(pages[0], "Rematch");
  await expect(pages[1].locator(".story")).toContainText("Ayşe wants a rematch.");
  await confirm(pages[1], "Rematch");
  await expect(heading(pages[1])).toHaveText("Your turn");
  await expect(heading(pages[0])).toHaveText("Bora’s turn");
  expect(pages.map(gameIdOf)).toEqual([`${gameId}.game2`, `${gameId}.game2`]);

  await games.client.games.resign({ gameId: `${gameId}.game2`, playerId: "Bora" });
  await goBack(pages[0]);
  await expect(pages[0].getByRole("log")).toContainText("the set ends");
  await expect(pages[0].locator(".notices")).toHaveText("");
  for (const page of pages) await confirm(page, "Rematch");
  await expect(heading(pages[0])).toHaveText("Your turn");
  expect(gameIdOf(pages[0])).toBe(`${gameId}.game3`);
});

test("two pages play a Kös endgame, one by keyboard and in Turkish, and check its throws", async ({ games, open }) => {
  const gameId = await games.create(kosEndgame(), { seed: undefined });
  const pages = [await open("Ayşe", `game=${gameId}`), await open("Bora", `game=${gameId}`, { ...DESKTOP, locale: "tr" })];
  const tabTo = async (selector: string) => {
    await expect(pages[1].locator(selector).first()).toBeVisible();
    // Past the last control, Firefox tabs into its own bars.
    const isBehind = await pages[1].locator(selector).last().evaluate((last) => last.compareDocumentPosition(document.activeElement!) === Node.DOCUMENT_POSITION_FOLLOWING);
    for (let tabs = 0; tabs < 40 && !(await pages[1].locator(`${selector}:focus`).count()); tabs++) await pages[1].keyboard.press(isBehind ? "Shift+Tab" : "Tab");
    await expect(pages[1].locator(`${selector}:focus`)).toBeVisible();
    await pages[1].keyboard.press("Enter");
  };
  let state = await games.shownAfter(gameId, 0, ...pages);
  while (state.status.case === "turn") {
    const { seat, mustThrow } = state.status.value;
    for (const selector of mustThrow ? [".tray .playable"] : [".hole.playable", ".hole.target"]) {
      await (seat === 1 ? finger(pages[0]).tap(pages[0].locator(selector).first()) : tabTo(selector));
    }
    state = await games.shownAfter(gameId, state.version, ...pages);
  }
  await expect(pages[0].locator(".result")).toContainText("Throws verified: each follows from a seed");
  await expect(pages[1].locator(".result")).toContainText("Atışlar doğrulandı");
  await look(pages[0], "kos-ended");
  await look(pages[1], "kos-ended-desktop");
});

for (const [name, screen] of Object.entries({ upright: PHONE, small: { viewport: { width: 360, height: 560 } }, sideways: SIDEWAYS })) {
  test(`each board is whole, and each hole and pit as wide as a finger, ${name}`, async ({ games, open }) => {
    for (const [game, request] of Object.entries({ kos: kosEndgame([2, 3]), mangala: mangala() })) {
      const page = await open("Ayşe", `game=${await games.create(request, { clock: { turnTime: { seconds: 60n } } })}`, screen);
      await expect(page.locator(".playable").first()).toBeVisible();
      if (game === "kos") await finger(page).tap(hole(page, 12));
      for (const control of await page.locator(name === "small" ? ".board button, .tray button" : ".table button").all()) {
        const { x, y, width, height } = (await control.boundingBox())!;
        expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
        expect([x >= 0, y >= 0, x + width <= screen.viewport.width, y + height <= screen.viewport.height]).toEqual([true, true, true, true]);
      }
      const [board, story] = [(await page.locator(".board").boundingBox())!, (await page.locator(".story").boundingBox())!];
      expect(board.y + board.height <= story.y || board.x + board.width <= story.x).toBe(true);
      await look(page, `${game}-${name}`);
    }
  });
}

test("a sowing goes stone by stone, unless motion is reduced", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const [moving, still] = [await open("Ayşe", `game=${gameId}`, MOVING), await open("Bora", `game=${gameId}`)];
  await games.shownAfter(gameId, 0, moving, still);
  for (const page of [moving, still]) await recordSowing(page);
  await pit(moving, 4).click();
  await games.shownAfter(gameId, 1, moving, still);
  await expect(moving.locator("body")).toHaveAttribute("data-seen", /pit 4, 1 stone.*pit 5, 5 stones.*pit 6, 5 stones.*store, 1 stone$/);
  await expect(still.locator("body")).not.toHaveAttribute("data-seen");
});

test("a first game gives tips, and the rules are at hand in both languages", async ({ games, open }) => {
  const page = await open("Ayşe", `game=${await games.create(mangala())}`);
  await expect(page.locator(".tip")).toContainText("Tap one of your pits");
  await expect(page.locator(".pit.near small")).toHaveText(["1", "2", "3", "4", "5", "6"]);
  await button(page, "Rules").click();
  await expect(page.getByRole("dialog")).toContainText("One stone stays behind");
  await expect(page.getByRole("dialog")).toContainText("In this gameLeftovers go to their owner.");
  await look(page, "rules");
  await page.getByLabel("Show tips").uncheck();
  await page.keyboard.press("Escape");
  await expect(button(page, "Rules")).toBeFocused();
  await expect(page.locator(".tip")).toBeHidden();

  await button(page, "Türkçe").click();
  await button(page, "Kurallar").click();
  await expect(page.getByRole("dialog")).toContainText("Bir taş yerinde kalır");
  await expect(page.locator("html")).toHaveAttribute("lang", "tr");
});

test("captures, leftovers and mars are explained as they happen, and the score has names", async ({ games, open }) => {
  const told = async (first: number[], second: number[], number: number, rules = {}) => {
    const page = await open("Ayşe", `game=${await games.create(mangala(first, second, rules))}`);
    await pit(page, number).click();
    await expect(page.getByRole("log")).toContainText("Ayşe sowed");
    return page;
  };
  const across = await told([1, 0, 0, 0, 0, 2, 0], [1, 0, 0, 0, 3, 0, 0], 1);
  await expect(across.getByRole("log")).toContainText("fell into an empty pit, which captures it and pit 5 across: 4 stones");
  const even = await told([1, 0, 0, 0, 0, 3, 0], [3, 0, 0, 0, 3, 0, 0], 6);
  await expect(even.getByRole("log")).toContainText("made the opponent’s pit 1 even, which captures its 4 stones");

  const lastMove = [[0, 0, 0, 0, 0, 1, 5], [0, 0, 0, 0, 0, 12, 30], 6] as [number[], number[], number];
  const byOwner = await told(...lastMove);
  await expect(byOwner.getByRole("log")).toContainText("Leftovers go to their owner: Bora takes 12.Stones: Bora 42, Ayşe 6.Mars! A win by more than 20 stones");
  await expect(heading(byOwner)).toHaveText("Bora won by mars");
  await expect(byOwner.locator(".score")).toHaveText("Points: Bora 2, Ayşe 0");
  await look(byOwner, "mars");
  const byEmptySide = await told(...lastMove, { leftover: Leftover.EMPTY_SIDE });
  await expect(byEmptySide.getByRole("log")).toContainText("whose row is empty: Ayşe takes 12.Stones: Bora 30, Ayşe 18.Bora won.");
});

test("the next set of a match begins with the last one's score", async ({ games, open }) => {
  const gameId = await games.create(mangala(undefined, undefined, { sets: 3 }), { clock: { bank: { seconds: 600n }, timeoutLosesSet: true } });
  const page = await open("Ayşe", `game=${gameId}`);
  await games.client.arbiter.adjustClock({ gameId, seat: 1, change: { seconds: -600n } });
  await expect(page.locator(".heading")).toHaveText("Bora’s turnSet 2 of 3");
  await expect(page.locator(".notices")).toHaveText("Bora wins the set on time.");
  await expect(page.locator(".plate.far")).toContainText("1 point");
});

test("a balanced opening is told as nobody's moves, and an abort as its player's", async ({ games, open }) => {
  const gameId = await games.create({ setup: { case: "mangala", value: { balancedOpenings: true } }, allowAbort: true });
  const page = await open("Ayşe", `game=${gameId}`);
  const lines = page.getByRole("log").getByRole("listitem");
  await expect(lines.first()).toContainText("The opening, for Ayşe, sowed");
  await expect(lines.last()).toContainText("The opening, for Bora, sowed");
  await games.client.games.abortGame({ gameId, playerId: "Bora" });
  await expect(lines.last()).toContainText("Bora aborted the game.");
});

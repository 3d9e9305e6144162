// What a player meets at a game that was made with the form.

import { durationMs } from "@bufbuild/protobuf/wkt";
import { type GameState, type LegalMove, Verdict } from "meydan-client";
import { button, confirm, expect, FRIEND, gameIdOf, haveBothMoved, heading, KOS, look, mangala, MOVING, notices, pit, playFriend, sendForm, stopTimers, test } from "./support";

const canMoveAnEr = ({ status }: GameState) => status.case === "turn" && status.value.seat === 1 && status.value.legalMoves.some(({ move }) => move?.kind.case === "kos");
const byCapture = (moves: LegalMove[], seat: number) => (seat === 1 ? (moves.find(({ captures }) => captures) ?? moves.at(-1)!) : moves[0]);

test("two visitors are paired for a rated game from a balanced opening, and get ratings", async ({ games, open, servers }) => {
  const pages = [await open(""), await open("")];
  await sendForm(pages[0], "Rana", "Anyone, rated");
  await expect(pages[0].getByRole("heading", { name: "Looking for an opponent…" })).toBeVisible();
  await look(pages[0], "seeking");
  await sendForm(pages[1], "Selim", "Anyone, rated");
  for (const page of pages) await expect(page.getByRole("log")).toContainText("The opening, for");
  const gameId = gameIdOf(pages[0]);
  expect(gameIdOf(pages[1])).toBe(gameId);
  await look(pages[0], "rated");

  await games.playOut(gameId, haveBothMoved);
  await confirm(pages[1], "Resign");
  await expect(heading(pages[0])).toHaveText("Rana won");
  for (const page of pages) await confirm(page, "Rematch");
  await expect.poll(() => gameIdOf(pages[0])).toBe(`${gameId}.game2`);
  expect((await games.client.games.getState({ gameId: `${gameId}.game2` })).game).toMatchObject({ rated: false });
  await pages[0].goto(`${servers.url}#ratings`);
  const mangala = pages[0].getByRole("region", { name: "Mangala" });
  await expect(mangala).toContainText(/Your rating is 16\d\d, after 1 game/);
  await expect(mangala.getByRole("listitem").filter({ hasText: "Selim" })).toHaveText(/Selim 13\d\d/);
  await look(pages[0], "ratings");
});

test("one who cancels is not paired", async ({ games, open }) => {
  const [gone, next] = [await open(""), await open("")];
  await sendForm(gone, "Rana", KOS, "Anyone, rated");
  await next.getByLabel(KOS).check();
  await next.getByLabel("Anyone, rated").check();
  await gone.waitForResponse("**/api/seek");
  await Promise.all([gone.waitForResponse("**/api/stopSeeking"), gone.getByRole("link", { name: "Cancel" }).click()]);
  const [answer] = await Promise.all([next.waitForResponse("**/api/seek"), button(next, "Start the game").click()]);
  await next.getByRole("link", { name: "Cancel" }).click();
  expect(answer.status()).toBe(200);
  expect((await games.client.games.listGames({ playerId: (await gone.evaluate(() => localStorage.member)) })).games).toEqual([]);
});

test("Cancel leaves the queue without waiting for a timer or the next frame", async ({ open }) => {
  const page = await open("");
  await sendForm(page, "Rana", KOS, "Anyone, rated");
  const cancel = page.getByRole("link", { name: "Cancel" });
  await stopTimers(page, cancel);
  const [answer] = await Promise.all([page.waitForResponse("**/api/stopSeeking"), cancel.click()]);
  expect(answer.status()).toBe(200);
});

test("no premove can be chosen while the end of a set is being shown", async ({ games, open }) => {
  const { ayse, bora, gameId } = await playFriend(open, ["10 min + 5 s", "3 sets"], MOVING);
  const rehearsal = await games.playOut(await games.create(mangala()), undefined, byCapture);
  await games.playOut(gameId, ({ version }) => version === rehearsal.version - 3, byCapture);
  await games.shownAfter(gameId, 0, ayse, bora);
  for (const page of [ayse, bora]) {
    await page.evaluate(() => {
      const table = document.querySelector(".table")!;
      new MutationObserver(() => {
        const isEnding = !table.hasAttribute("data-version") && table.querySelector(".log")!.textContent.includes("the set ends");
        if (isEnding && !document.body.dataset.enabled) document.body.dataset.enabled = "";
        if (isEnding && table.querySelector(".pit[aria-disabled=false]")) document.body.dataset.enabled = "a pit";
      }).observe(table, { attributes: true, subtree: true });
    });
  }
  await games.playOut(gameId, ({ board }) => board.case === "mangala" && board.value.finishedSets.length > 0, byCapture);
  await games.shownAfter(gameId, 0, ayse, bora);
  for (const page of [ayse, bora]) await expect(page.locator("body")).toHaveAttribute("data-enabled", "");
});

test("a premove is made when the turn comes, unless it was taken back", async ({ games, open }) => {
  const { ayse, bora, gameId } = await playFriend(open, ["10 min + 5 s"]);
  await pit(bora, 2).click();
  await expect(notices(bora)).toContainText("You will sow pit 2 when your turn comes.");
  await look(bora, "premove");
  await pit(ayse, 1).click();
  await expect(ayse.getByRole("log")).toContainText("Bora sowed pit 2.");

  await games.shownAfter(gameId, 2, bora);
  await pit(bora, 5).click();
  await expect(pit(bora, 5)).toHaveClass(/premove/);
  // A press that is too soon after the last is dropped as a double tap.
  await expect(async () => {
    await pit(bora, 5).click();
    await expect(bora.locator(".premove")).toHaveCount(0, { timeout: 700 });
  }).toPass();
  await pit(ayse, 1).click();
  await expect(pit(bora, 6)).toHaveClass(/playable/);
  await pit(bora, 6).click();
  await expect(ayse.getByRole("log").getByText(/Bora sowed/)).toHaveText([/pit 2/, /pit 6/]);
});

test("an emote shows at its player's name, unless the others are muted", async ({ open }) => {
  const { ayse, bora } = await playFriend(open);
  await confirm(ayse, "Say", "Good luck!");
  await expect(bora.locator(".plate.far q")).toHaveText("Good luck!");
  await look(bora, "emote");
  await button(bora, "Say").click();
  await bora.getByLabel("Mute the other players").check();
  await look(bora, "emotes");
  await expect(bora.locator("q")).toHaveCount(0);

  await confirm(ayse, "Say", "Oops!");
  await expect(ayse.locator(".plate.near q")).toHaveText("Oops!");
  // His own comes after hers on his stream.
  await button(bora, "Thanks!").click();
  await expect(bora.locator(".plate.near q")).toHaveText("Thanks!");
  expect(await bora.locator("q").allTextContents()).toEqual(["Thanks!"]);
});

test("a long run of moves is shown without using up the turn", async ({ games, open }) => {
  const { bora, gameId } = await playFriend(open, ["30 s a turn"], MOVING);
  await games.shownAfter(gameId, 0, bora);
  await games.playOut(gameId, (state) => state.version > 12 && state.status.value?.seat === 2);
  await expect(button(bora, "Skip")).toBeVisible();
  await games.shownAfter(gameId, 12, bora);
  // At their own pace, those moves take over 20 seconds.
  await expect(bora.getByRole("timer")).toHaveText(/^0:2\d$/);
});

test("thinking starts when the animation ends", async ({ games, open }) => {
  const { ayse, bora, gameId } = await playFriend(open, ["30 s a turn"], MOVING);
  await games.shownAfter(gameId, 0, bora);
  await pit(ayse, 6).click();
  await bora.locator(".playable").last().click();
  await games.shownAfter(gameId, 2);
  const { events } = await games.client.games.listEvents({ gameId });
  // The sowing took over a second to show, and the service gave that back.
  expect(durationMs(events[2].lag!)).toBeGreaterThan(1000);
});

test("an animation can be skipped", async ({ games, open }) => {
  const { ayse, gameId } = await playFriend(open, [], MOVING);
  await games.shownAfter(gameId, 0, ayse);
  await games.playOut(gameId, (state) => state.version > 10);
  await expect(ayse.locator(".table")).not.toHaveAttribute("data-version");
  await look(ayse, "skip");
  // On a slow machine, that look can outlast the animation.
  await games.playOut(gameId, (state) => state.version > 13);
  // An offer shows without waiting for the animation, so it tells that every move has reached the page.
  await games.client.games.offerDraw(await games.as(gameId, 2));
  await expect(button(ayse, "Accept")).toBeVisible();
  await button(ayse, "Decline").click();
  await expect(button(ayse, "Accept")).toBeHidden();
  const { version } = await games.state(gameId);
  await button(ayse, "Skip").click();
  await expect(ayse.locator(".table")).toHaveAttribute("data-version", String(version), { timeout: 2000 });
});

test("an er stays chosen through a double tap and a draw offer, and stays counted while it moves", async ({ games, open }) => {
  const { ayse, bora, gameId } = await playFriend(open, [KOS], MOVING);
  await games.playOut(gameId, canMoveAnEr);
  await games.shownAfter(gameId, 0, ayse);
  await ayse.locator(".hole.playable").first().dblclick();
  await expect(ayse.locator(".hole.chosen")).toHaveCount(1);
  await confirm(bora, "Draw", "Offer a draw");
  await expect(button(ayse, "Accept")).toBeEnabled();
  await expect(ayse.locator(".hole.chosen")).toHaveCount(1);

  await ayse.evaluate(() => {
    const table = document.querySelector(".table")!;
    const seen = new Set<string>();
    new MutationObserver(() => {
      if (table.querySelector(".er.moving")) document.body.dataset.seen = [...seen.add(table.querySelector(".near .tally")!.textContent)].join();
    }).observe(table, { childList: true, subtree: true });
  });
  const count = await ayse.locator(".near .tally").textContent();
  await ayse.locator(".hole.target").first().click();
  await expect(ayse.locator("body")).toHaveAttribute("data-seen", count!);
});

test("a match tells its mars with the set, and why a set was not played", async ({ games, open }) => {
  const { ayse, gameId } = await playFriend(open, ["3 sets"]);
  await games.playOut(gameId, undefined, byCapture);
  await expect(heading(ayse)).toHaveText("Ayşe won");
  await expect(ayse.locator(".result")).toContainText("Set 1: Ayşe 39, Bora 9, a mars. Set 2: Ayşe 34, Bora 14. The last set was not played, since Bora could no longer catch up.");
  await look(ayse, "match-ended");
});

test("a leader who resigns a match is told that it loses, before and after", async ({ games, open }) => {
  const { ayse, gameId } = await playFriend(open, ["3 sets"]);
  await games.playOut(gameId, ({ board }) => board.case === "mangala" && board.value.finishedSets.length > 0, byCapture);
  await button(ayse, "Resign").click();
  await expect(ayse.getByRole("dialog")).toContainText("You will lose the whole match, whatever the points.");
  await button(ayse.getByRole("dialog"), "Resign").click();
  await expect(ayse.locator(".result")).toHaveText(
    "Points: Bora 1, Ayşe 2Ayşe resigned. That loses Ayşe the match, whatever the points. Set 1: Ayşe 39, Bora 9, a mars. Set 2: unfinished, and given to Bora.",
  );
  await expect(ayse.locator(".tally")).toHaveText(["1 point", "2 points"]);
});

test("an error does not stay under the result", async ({ open }) => {
  const { ayse, bora } = await playFriend(open);
  await confirm(ayse, "Draw", "Offer a draw");
  await button(bora, "Decline").click();
  await confirm(ayse, "Draw", "Offer a draw");
  await expect(notices(ayse)).toContainText("No draw can be offered");
  await confirm(bora, "Abort");
  await expect(heading(ayse)).toHaveText("No result");
  await expect(notices(ayse)).toHaveText("");
});

test("a review agrees with its summary, leaves out the clock's moves, and steps from mistake to mistake", async ({ games, open }) => {
  const { ayse, gameId } = await playFriend(open, [KOS, "30 s a turn"]);
  for (let timeouts = 0; timeouts < 5; timeouts++) {
    // She finishes turns between the timeouts, or the third would forfeit.
    const turns = (await games.state(gameId)).seats[0].ownTurns + 5;
    const { version } = await games.playOut(gameId, (state) => state.seats[0].ownTurns >= turns && canMoveAnEr(state));
    await games.client.arbiter.adjustClock({ gameId, seat: 1, change: { seconds: -60n } });
    await expect.poll(async () => (await games.state(gameId)).version).toBeGreaterThan(version + 1);
  }
  await confirm(ayse, "Resign");
  await ayse.getByRole("link", { name: "Review" }).click();
  const summaries = ayse.getByText(/found the best move/);
  await expect(summaries).toHaveCount(2, { timeout: 120_000 });
  const bestMoves = (await summaries.allTextContents()).reduce((sum, text) => sum + Number(/move (\d+)/.exec(text)![1]), 0);

  const verdict = ayse.locator(".verdict");
  const stops = [];
  for (let text = ""; !text.startsWith("The end"); await ayse.getByRole("slider").press("ArrowRight")) stops.push((text = await verdict.innerText()));
  expect(stops.filter((text) => text.includes("No move was better"))).toHaveLength(bestMoves);
  const byClock = stops.filter((text) => text.includes("The clock, for Ayşe"));
  expect(byClock.filter((text) => text.includes("not counted")).length).toBeGreaterThan(0);
  expect(byClock.filter((text) => /[Bb]etter/.test(text))).toEqual([]);
  expect(stops.filter((text) => /\d\.\d\d/.test(text))).toEqual([]);

  const mistakes = stops.filter((text) => /^Move.*\s+Ayşe .*Better was/s.test(text));
  expect(mistakes.length).toBeGreaterThan(0);
  for (const mistake of mistakes) {
    await button(ayse, mistake === mistakes[0] ? "First mistake" : "Next mistake").click();
    await expect(verdict).toHaveText(mistake, { useInnerText: true });
  }
  for (const worst of await button(ayse, /^Move \d+ of/).all()) {
    await worst.click();
    expect(mistakes).toContain(await verdict.innerText());
  }
});

for (const viewport of [
  { width: 375, height: 553 },
  { width: 320, height: 568 },
]) {
  for (const [game, labels] of Object.entries({ mangala: [], kos: [KOS], teams: [KOS, "Two against two"] })) {
    const size = `${viewport.width}x${viewport.height}`;
    test(`the tip, Invite, Rematch and the stepper are on the screen: ${game}, ${size}`, async ({ games, open }) => {
      const whole = { ratio: 1 };
      const host = await open("", "", { viewport });
      await sendForm(host, "Ayşe", FRIEND, ...labels);
      await expect(button(host, "Invite")).toBeInViewport(whole);
      await host.close();

      const { ayse, gameId } = await playFriend(open, [...labels, "10 min + 5 s"], { viewport });
      await expect(ayse.locator(".tip")).toBeInViewport(whole);
      for (const control of await ayse.locator(".table button").all()) await expect(control).toBeInViewport(whole);
      await look(ayse, `${game}-${size}`);
      await games.client.games.offerDraw(await games.as(gameId, game === "teams" ? 1 : 2));
      if (game !== "teams") await expect(button(ayse, "Accept")).toBeInViewport(whole);
      await look(ayse, `${game}-${size}-offer`);

      // A debug build takes long to review a move of Mangala.
      if (game !== "mangala") await games.playOut(gameId, ({ seats }) => seats[0].ownTurns > 5);
      await games.client.arbiter.adjudicate({ gameId, verdict: Verdict.FIRST_WON });
      await expect(button(ayse, "Rematch")).toBeInViewport(whole);
      await look(ayse, `${game}-${size}-ended`);
      await ayse.getByRole("link", { name: "Review" }).click();
      await expect(ayse.locator(".stepper")).toBeInViewport(whole);
      await look(ayse, `${game}-${size}-review`);
    });
  }
}

import { Leftover } from "meydan-client";
import type { GameKind } from "../src/games/kind";
import * as kosScenes from "../src/games/kos/scene";
import * as mangalaScenes from "../src/games/mangala/scene";
import { button, expect, hole, kosEndgame, look, mangala, SIDEWAYS, test } from "./support";

// In Kös, since a debug build takes minutes over its first review of Mangala.
test("a review steps through the game, with its chart and the better moves", async ({ games, open }) => {
  const gameId = await games.create(kosEndgame([3]));
  await games.playOut(gameId);
  const { moves } = await games.client.review(gameId);
  const page = await open("Ayşe", `game=${gameId}`);
  await expect(page.locator(".result")).toContainText("whoever made this game chose its seed");
  await page.getByRole("link", { name: "Review" }).click();

  // She moved 7 to 10, and could have captured on 15.
  expect(moves[0].best?.move?.kind.value).toMatchObject({ fromHole: 12, toHole: 15 });
  const verdict = page.locator(".verdict");
  await expect(verdict).toContainText(/Move 1 of \d+Ayşe moved 7 → 10.Better was 12 → 15, by about/);
  await expect(page.locator(".hole.better")).toHaveText(["12", "15"]);
  await expect(page.getByRole("img", { name: /The lead over the game, with Ayşe above/ })).toBeVisible();
  await look(page, "review");

  await expect(hole(page, 10).locator(".er")).toHaveCount(0);
  await button(page, "Next move").click();
  await expect(hole(page, 10).locator(".er")).toHaveCount(1);
  await page.getByRole("slider").press("End");
  await expect(verdict).toContainText("The end");
  await button(page, /^Move \d+ of/).first().click();
  await expect(verdict).toContainText("Better was");
  await page.setViewportSize(SIDEWAYS.viewport);
  await look(page, "review-sideways");
});

test("the boards that the page works out from events are the service's", async ({ games }) => {
  const check = async <Scene>(
    scenes: Pick<GameKind<Scene>, "opening" | "frames" | "sceneOf">,
    gameId: string,
    position: (scene: Scene) => unknown,
  ) => {
    await games.playOut(gameId);
    const { events, states } = await games.client.games.listEvents({ gameId, withStates: true });
    expect(states.length).toBeGreaterThan(50);
    let scene = scenes.opening(events[0]);
    events.forEach((event, index) => {
      scene = scenes.frames(scene, event, events[index + 1]).at(-1)?.scene ?? scene;
      const state = states.find(({ version }) => version === event.version);
      if (state) expect(position(scene), `version ${event.version}`).toEqual(position(scenes.sceneOf(state)));
    });
  };
  for (const leftover of [Leftover.OWNER, Leftover.EMPTY_SIDE]) {
    await check(mangalaScenes, await games.create(mangala(undefined, undefined, { sets: 3, leftover, playAllSets: true })), ({ stones, sets }) => [stones, sets]);
  }
  const kos = await games.create({ seed: new Uint8Array(32), setup: { case: "kos", value: { rules: { quietTurnLimit: 60 } } } });
  await check(kosScenes, kos, ({ ers, rights, qualifiedSeats }) => [ers.toSorted((one, other) => one.hole - other.hole), rights, qualifiedSeats.toSorted()]);
});

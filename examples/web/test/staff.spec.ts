import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { meydan } from "./servers";
import { button, DESKTOP, expect, goBack, heading, look, mangala, type Open, pit, seats, test } from "./support";

const ISSUER = `[[issuer]]
name = "studio"
secret_file = "secret"
audience = "meydan"
roles_claim = "roles"
roles = { arbiter = ["arbiter"], read = ["read"] }
`;

async function signIn(open: Open, token: string, hash = "staff", options = {}) {
  const page = await open("", hash, options);
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  return page;
}

async function rule(page: Page, action: string, fill?: () => Promise<unknown>) {
  await button(page, action).click();
  await fill?.();
  await button(page.getByRole("dialog"), action).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("an arbiter finds a paused game, reads its timeline, and rules on it only after confirming", async ({ games, open, servers }) => {
  await servers.forgetGames();
  const clock = { turnTime: { seconds: 600n } };
  const [gameId] = [await games.create(mangala(), { clock, presence: {} }), await games.create(mangala(), { seats: seats("Can", "Defne") })];
  const player = await open("Ayşe", `game=${gameId}`);
  await pit(player, 1).click();
  await games.shownAfter(gameId, 1, player);
  await games.client.games.offerDraw({ gameId, playerId: "Bora" });
  await games.client.arbiter.pauseGame({ gameId });

  const page = await signIn(open, servers.backendToken, "staff", DESKTOP);
  await expect(page.getByRole("status")).toHaveText("2 games running.");
  await expect(page.locator(".games a")).toHaveCount(2);
  await look(page, "staff");
  await page.getByLabel("Paused", { exact: true }).first().check();
  await expect(page.locator(".games a")).toHaveCount(1);
  await page.locator(".games a").click();
  const story = [/created/, "Ayşe connected.", /Ayşe sowed pit 1\. \(thought [\d.]+ s, lag [\d.]+ s\)/, "A backend acted in the name of Bora.", /Bora offer/, /paused the game/];
  await expect(page.locator(".timeline span")).toContainText(story);
  await look(page, "inspection");

  await button(page, "Adjudicate").click();
  await look(page, "ruling");
  await button(page, "Cancel").click();
  await rule(page, "Resume");
  await rule(page, "Adjust a clock", () => page.getByLabel("Bora", { exact: true }).check());
  await rule(page, "Replace a player");
  await expect(page.getByRole("alert")).toContainText("player_id");
  await rule(page, "Replace a player", () => page.getByLabel("Bora", { exact: true }).check().then(() => page.getByLabel("Player’s id").fill("Ece")));
  await rule(page, "Adjudicate", () => page.getByLabel("Ece won").check());
  await rule(page, "Annul", () => page.getByLabel("Why").fill("<b>our outage</b>"));
  await expect(page.getByText("The result was annulled: <b>our outage</b>")).toBeVisible();
  await expect(button(page, "Annul")).toHaveCount(0);
  await expect(page.locator(".timeline")).toContainText("A backend acted in the name of Bora.");
  expect((await games.kinds(gameId)).slice(4)).toEqual(["gameResumed", "clockAdjusted", "seatChanged", "gameEnded"]);

  await goBack(page);
  await expect(page.getByText("No game was found.")).toBeVisible();
  await player.reload();
  await expect(player.getByText("The result was annulled: <b>our outage</b>")).toBeVisible();
});

test("a reader finds a player's games and is offered no ruling, and a player is kept out", async ({ games, open, servers }) => {
  const name = randomUUID();
  await games.create(mangala(), { seats: seats(name, "Bora") });
  const config = ["--auth-config", test.info().outputPath("auth.toml")];
  writeFileSync(config[1], ISSUER);
  writeFileSync(test.info().outputPath("secret"), "x".repeat(32));
  await servers.killReplica();
  await servers.startReplica(config);
  const signInAs = (...holder: string[]) => signIn(open, meydan("token", ...config, ...holder));

  await expect((await signInAs("--player", name)).getByRole("alert")).toHaveText("You are not allowed to do that.");
  for (const [role, rulings] of [["arbiter", 3], ["read", 0]] as const) {
    const page = await signInAs("--role", role);
    await page.getByLabel("Player’s id").fill(name);
    await page.keyboard.press("Enter");
    await page.getByRole("region", { name: `${name}’s games` }).getByRole("link").click();
    await expect(page.locator(".timeline li")).toHaveCount(1);
    await expect(page.locator(".buttons button")).toHaveCount(rulings);
    await look(page, `inspection-by-${role}`);
  }
  await servers.killReplica();
  await servers.startReplica();
});

test("a player is told of maintenance, and a move made during it is played afterwards", async ({ games, open, servers }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`);
  await expect(heading(page)).toHaveText("Your turn");
  await games.client.operator.setMaintenance({ on: true });
  await expect(page.locator(".notices")).toContainText("The service is in maintenance.");
  await pit(page, 1).click();
  await expect((await signIn(open, servers.backendToken)).getByRole("status")).toContainText("Maintenance is on until it is lifted.");
  expect((await games.state(gameId)).version).toBe(1);
  await games.client.operator.setMaintenance({ on: false });
  await games.shownAfter(gameId, 1, page);
  await expect(page.locator(".notices")).not.toContainText("maintenance");
});

test("a link to a game whose id a newer one has taken does not open the newer one", async ({ games, open, servers }) => {
  const page = await signIn(open, servers.backendToken, `inspect=${await games.create(mangala())}&uid=${randomUUID()}`);
  await expect(page.locator(".problem")).toHaveText("This game is gone, or its link is wrong.");
});

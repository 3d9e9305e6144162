import { button, expect, heading, look, mangala, pit, test } from "./support";

test("offline, a move shows as unsent, and is made once when the network is back", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`);
  await expect(pit(page, 4)).toBeEnabled();
  await page.context().setOffline(true);
  await pit(page, 4).click();
  await expect(pit(page, 4)).toHaveClass(/sending/);
  await expect(page.locator(".notices")).toContainText("Not sent yet");
  await look(page, "offline");
  await page.context().setOffline(false);
  await games.shownAfter(gameId, 1, page);
  await expect(page.locator(".notices")).not.toContainText("Not sent yet");
  expect(await games.kinds(gameId)).toEqual(["gameCreated", "pitSown"]);
});

test("a game goes on through a replica's death", async ({ games, open, servers }) => {
  const gameId = await games.create(mangala());
  const page = await open("Bora", `game=${gameId}`);
  await expect(heading(page)).toHaveText("Ayşe’s turn");
  await servers.killReplica();
  await expect(page.locator(".notices")).toContainText("Reconnecting");
  await games.sow(gameId, "Ayşe", 1);
  await servers.startReplica();
  await pit(page, 2).click();
  await expect(page.getByRole("log").getByRole("listitem")).toHaveText(["Ayşe sowed pit 1.", "Bora sowed pit 2."]);
});

test("a game that is gone takes its board and buttons with it", async ({ games, open, servers }) => {
  const page = await open("Ayşe", `game=${await games.create(mangala())}`);
  await expect(heading(page)).toHaveText("Your turn");
  await servers.killReplica();
  servers.forgetGames();
  await servers.startReplica();
  await expect(page.getByRole("alert")).toHaveText("This game is gone, or its link is wrong.");
  await expect(page.locator(".board")).toHaveCount(0);
  await expect(button(page, "Resign")).toHaveCount(0);
  await look(page, "gone");
});

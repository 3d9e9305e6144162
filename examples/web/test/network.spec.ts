import type { Route } from "@playwright/test";
import { button, expect, gameIdOf, heading, look, mangala, pit, seats, setHidden, test } from "./support";

test("offline, a move shows as unsent, and is made once when the network is back", async ({ browserName, games, open, servers }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", `game=${gameId}`);
  await expect(pit(page, 4)).toBeEnabled();
  await page.context().setOffline(true);
  // Offline, Firefox keeps the sockets that are open.
  if (browserName === "firefox") await servers.killReplica().then(() => servers.startReplica());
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

test("play goes on without the club, and names come once it is back", async ({ games, open, servers }) => {
  const gameId = await games.create(mangala(), { seats: seats("Ayşe", "Zehra") });
  const page = await open("Ayşe", `game=${gameId}`);
  await expect(heading(page)).toHaveText("Your turn");
  await servers.killClub();
  await games.client.arbiter.replaceSeat({ gameId, seat: 2, occupant: seats("Yasemin")[0] });
  await pit(page, 1).click();
  await expect(heading(page)).toHaveText("Guest’s turn");
  await servers.startClub();
  await expect(heading(page)).toHaveText("Yasemin’s turn");
});

test("a game that is gone takes its board and buttons with it", async ({ games, open, servers }) => {
  const page = await open("Ayşe", `game=${await games.create(mangala())}`);
  await expect(heading(page)).toHaveText("Your turn");
  await servers.killReplica();
  await servers.forgetGames();
  await servers.startReplica();
  await expect(page.getByRole("alert")).toHaveText("This game is gone, or its link is wrong.");
  await expect(page.locator(".board")).toHaveCount(0);
  await expect(button(page, "Resign")).toHaveCount(0);
  await look(page, "gone");
  await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name: "To the start" }).click()]);
  await expect(page.getByRole("heading", { name: "Ayşe’s games" })).toBeVisible();
});

test("a page that loads hidden joins its game only once it is shown", async ({ games, open }) => {
  const page = await open("Ayşe", `game=${await games.create(mangala())}`);
  await page.addInitScript(setHidden, true);
  await page.reload();
  await expect(page.locator("p.lead")).toContainText("Still trying");
  await page.evaluate(setHidden, false);
  await expect(heading(page)).toHaveText("Your turn");
});

test("a new game that is answered late does not take the player from another", async ({ games, open, servers }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", "new");
  const held = new Promise<Route>((resolve) => void page.route("**/api/invite", resolve));
  await button(page, "Start the game").click();
  const creation = await held;
  await page.goto(`${servers.url}#game=${gameId}`);
  await expect(heading(page)).toHaveText("Your turn");
  await Promise.all([page.waitForEvent("response", (reply) => reply.url().endsWith("/api/invite")), creation.continue()]);
  await pit(page, 1).click();
  await expect(page.getByRole("log")).toContainText("Ayşe sowed pit 1");
  expect(gameIdOf(page)).toBe(gameId);
});

test("the page's origin gets a WebSocket, and another page on this machine gets none", async ({ games, open, servers }) => {
  const gameId = await games.create(mangala());
  const page = await open("Ayşe", "new");
  const watch = ([url, id, token]: string[]) =>
    new Promise<string>((resolve) => {
      const socket = new WebSocket(`${url.replace("http", "ws")}/meydan.v1.GameService/WatchGame`, ["meydan.json", `bearer.${token}`]);
      socket.onopen = () => socket.send(JSON.stringify({ gameId: id }));
      socket.onmessage = ({ data }) => resolve(JSON.parse(data).game.gameId);
      socket.onclose = ({ code }) => resolve(`closed with ${code}`);
    });
  expect(await page.evaluate(watch, [servers.meydanUrl, gameId, servers.backendToken])).toBe(gameId);
  // In a tab of its own, since Firefox reports each refused call as an error of the page.
  const stranger = await page.context().newPage();
  await stranger.goto(servers.url.replace("127.0.0.1", "localhost"));
  expect(await stranger.evaluate(watch, [servers.meydanUrl, gameId, servers.backendToken])).toBe("closed with 1006");
});

import { writeFileSync } from "node:fs";
import { BotLevel, Leftover } from "meydan-client";
import { meydan } from "./servers";
import { button, DESKTOP, expect, gameIdOf, heading, kosEndgame, look, mangala, pit, seats, setHidden, test } from "./support";

test("a friend's name that was cleared does not block a game with a bot", async ({ open }) => {
  const page = await open("");
  await look(page, "first-visit");
  await page.getByLabel("A friend").check();
  await page.getByLabel("Your friend’s name").fill("");
  await page.getByLabel("Medium bot").check();
  await button(page, "Start the game").click();
  await expect(heading(page)).toHaveText("Your turn");
});

test("a bad name is told what is wrong with it, and a good one stays text", async ({ open }) => {
  const page = await open("");
  await page.getByLabel("A friend").check();
  await page.getByLabel("Your name").fill("Ayşe");
  const friend = page.getByLabel("Your friend’s name");
  const problems = { "   ": "Type a name. Spaces alone are not one.", " Ays\u0327e ": "Each player needs a name of their own.", ["ş".repeat(65)]: "That name is too long." };
  for (const [typed, problem] of Object.entries(problems)) {
    await friend.fill(typed);
    await button(page, "Start the game").click();
    await expect(friend).toHaveAccessibleDescription(problem);
    await expect(friend).toBeFocused();
  }
  await look(page, "bad-name");
  const name = "<img src=x onerror=alert(1)>";
  await friend.fill(name);
  await button(page, "Start the game").click();
  await expect(page.locator(".plate.far")).toContainText(name);
  await expect(page.locator("img")).toHaveCount(0);
});

test("the page's own address offers the friend's seat, and never the host's", async ({ open }) => {
  const host = await open("Ayşe", "new");
  await host.getByLabel("A friend").check();
  await host.getByLabel("Your friend’s name").fill("Bora");
  await button(host, "Start the game").click();
  await expect(host.locator(".notices")).toContainText("Waiting for Bora to open the link.");
  await look(host, "waiting");
  await button(host, "Invite").click();
  await expect(host.getByLabel("The game’s link")).toHaveValue(host.url());
  await look(host, "share");
  await button(host, "Close").click();

  const hash = new URL(host.url()).hash.slice(1);
  const friend = await open("", hash);
  await expect(button(friend, /^Play as/)).toHaveText(["Play as Bora"]);
  await look(friend, "invitation");
  await button(friend, "Play as Bora").click();
  await expect(friend.locator(".plate.near")).toHaveText("Borayou");
  await expect(host.locator(".notices")).not.toContainText("Waiting for Bora");
  await expect(heading(await open("Can", hash))).toHaveText("Ayşe’s turn");
  await pit(host, 1).click();
  await pit(friend, 1).click();
  await expect(host.getByRole("log")).toContainText("Bora sowed pit 1");

  const stranger = await open("Can", `${hash}&seat=1`);
  await expect(heading(stranger)).toHaveText("Ayşe’s turn");
  await expect(stranger.locator(".board button")).toHaveCount(0);
  await expect(button(stranger, "Resign")).toBeHidden();
});

test("the form's choices reach the game", async ({ games, open }) => {
  const page = await open("Ayşe", "new");
  const start = async (...labels: string[]) => {
    await page.goto(`${page.url().split("#")[0]}#new`);
    await page.locator("summary").click();
    for (const label of labels) await page.getByLabel(label).check();
    if (labels.includes("Two against two")) await page.getByLabel("Your partner’s name").fill("Can");
    await page.getByLabel("Group").fill("club");
    await look(page, `form-${labels.length}`);
    await button(page, "Start the game").click();
    await expect(heading(page)).toHaveText("Your turn");
    return (await games.client.games.getState({ gameId: gameIdOf(page) })).game;
  };
  expect(await start("Expert bot", "3 min + 2 s", "3 sets", "The empty side", "Sow stones")).toMatchObject({
    seats: seats("Ayşe", BotLevel.EXPERT),
    clock: { bank: { seconds: 180n }, increment: { seconds: 2n } },
    setup: { value: { rules: { sets: 3, leftover: Leftover.EMPTY_SIDE } } },
    group: "club",
  });
  await expect(page.locator(".heading")).toContainText("Set 1 of 3");
  await look(page, "match");
  expect(await start("Throw four sticks", "Two against two", "A day a turn")).toMatchObject({
    seats: seats("Ayşe", BotLevel.EASY, "Can", BotLevel.EASY),
    clock: { turnTime: { seconds: 86_400n } },
  });
  await expect(page.getByRole("timer")).toHaveText(/^24h [012]m$/);
  await look(page, "teams");
});

test("my games are live, with those that wait for me first, and a past one opens", async ({ games, open }) => {
  const against = (...names: string[]) => games.create(mangala(), { seats: seats(...names) });
  const past = await against("Defne", "Ece");
  await games.client.games.resign({ gameId: past, playerId: "Ece" });
  await against("Defne", "Fatma");
  const newest = await games.create(kosEndgame(), { seats: seats("Gül", "Defne") });
  const page = await open("Defne");
  const cards = page.locator(".games b:not(.stage *)");
  await expect(cards).toHaveText(["Defne against Fatma", "Defne against Gül", "Defne against Ece"]);
  await look(page, "my-games");

  await games.sow(await against("Hale", "Defne"), "Hale", 1);
  await expect(page.getByRole("region", { name: "Your turn" }).getByRole("link")).toHaveText([/Hale/, /Fatma/]);
  await expect(page).toHaveTitle("(2) Meydan");
  await games.client.games.resign({ gameId: newest, playerId: "Defne" });
  await expect(page.getByRole("region", { name: "Past games" }).getByRole("link")).toHaveText([/Gül won/, /Defne won/]);
  await page.getByRole("link", { name: /against Ece/ }).click();
  await expect(page.locator(".score")).toHaveText("Points: Defne 1, Ece 0");
});

test("past games come a page at a time, with those played while the page was hidden", async ({ games, open }) => {
  const playAgainst = async (playerId: string) => {
    const gameId = await games.create(mangala(), { seats: seats("Irmak", playerId) });
    await games.client.games.resign({ gameId, playerId });
  };
  for (let count = 0; count < 25; count++) await playAgainst("Kaya");
  const page = await open("Irmak");
  const past = page.getByRole("region", { name: "Past games" }).getByRole("link");
  await expect(past).toHaveCount(20);
  await button(page, "Earlier games").click();
  await expect(past).toHaveCount(25);

  await page.evaluate(setHidden, true);
  await playAgainst("Lale");
  await page.evaluate(setHidden, false);
  await expect(past.first()).toContainText("Lale");
  await button(page, "Earlier games").click();
  await expect(past).toHaveCount(26);
});

test("a rematch looks past one that was played, whatever its terms", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  await games.create(kosEndgame(), { gameId: `${gameId}.game2` });
  for (const played of [gameId, `${gameId}.game2`]) await games.client.games.resign({ gameId: played, playerId: "Bora" });
  const page = await open("Ayşe", `game=${gameId}`);
  await button(page, "Rematch").click();
  await button(page, "Start the game").click();
  await expect(pit(page, 1)).toBeEnabled();
  expect(gameIdOf(page)).toBe(`${gameId}.game3`);
});

test("a watcher whom an arbiter seats can play", async ({ games, open }) => {
  const gameId = await games.create(mangala());
  const page = await open("Can", `game=${gameId}`);
  await expect(heading(page)).toHaveText("Ayşe’s turn");
  await games.client.arbiter.replaceSeat({ gameId, seat: 1, occupant: seats("Can")[0] });
  await pit(page, 1).click();
  await expect(heading(page)).toHaveText("Bora’s turn");
});

test("a group's boards are live", async ({ games, open }) => {
  const first = await games.create(mangala(), { group: "round-1" });
  const page = await open("Hakem", "", DESKTOP);
  await page.getByLabel("Group").fill("round-1");
  await page.keyboard.press("Enter");
  await expect(page.locator(".standing")).toHaveText(["Ayşe’s turn"]);
  await games.sow(first, "Ayşe", 6);
  await expect(page.locator(".store.near .count")).toHaveText("1");
  await games.create(kosEndgame(), { group: "round-1", seats: seats("Can", "Defne") });
  await games.create(mangala(), { group: "round-1", seats: seats("Ece", "Fatma") });
  await games.client.games.resign({ gameId: first, playerId: "Ayşe" });
  await expect(page.locator(".standing")).toHaveText([/’s turn/, /’s turn/, "Bora won"]);
  await look(page, "group");
});

test("a server with a key asks each player for their token, which is enough to join a rematch", async ({ games, open, servers }) => {
  const gameId = await games.create(mangala());
  const key = ["--jwt-secret-file", test.info().outputPath("secret")];
  writeFileSync(key[1], "x".repeat(32));
  await servers.killReplica();
  await servers.startReplica(...key);
  const pages = [];
  for (const player of ["Ayşe", "Bora"]) {
    const page = await open("", `game=${gameId}`);
    await page.getByLabel("Your name").fill(player);
    await page.getByLabel("Token").fill(meydan("token", ...key, "--player", player));
    await look(page, "token");
    await page.keyboard.press("Enter");
    pages.push(page);
  }
  await button(pages[0], "Draw").click();
  await button(pages[0], "Offer a draw").click();
  await button(pages[1], "Accept").click();
  await expect(heading(pages[0])).toHaveText("A draw");

  await games.create(mangala(), { gameId: `${gameId}.game2`, seats: seats("Bora", "Ayşe") });
  await expect(pages[1].locator(".notices")).toHaveText("A rematch is waiting for you.");
  await button(pages[1], "Rematch").click();
  await expect(heading(pages[1])).toHaveText("Your turn");
  await servers.killReplica();
  await servers.startReplica();
});

test("a change of name in one tab leaves another in its seat", async ({ games, open, servers }) => {
  const page = await open("Ayşe", `game=${await games.create(mangala())}`);
  await expect(heading(page)).toHaveText("Your turn");
  const [other] = await Promise.all([page.waitForEvent("popup"), page.evaluate((url) => void window.open(url), servers.url)]);
  await other.getByLabel("Your name").fill("Bora");
  await button(other, "Play under this name").click();
  await expect(other.getByRole("heading", { name: "Bora’s games" })).toBeVisible();
  await page.reload();
  await expect(page.locator(".plate.near")).toHaveText("Ayşeyou");
});

test("a tab without a name does not take another tab's", async ({ open }) => {
  const page = await open("");
  await expect(button(page, "Start the game")).toBeVisible();
  await page.evaluate(() => localStorage.setItem("player", "Bora"));
  await page.reload();
  await expect(page.getByLabel("Your name")).toHaveValue(/^Guest/);
});

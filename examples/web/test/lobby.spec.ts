import { BotLevel, Leftover } from "meydan-client";
import { button, confirm, DESKTOP, expect, FRIEND, gameIdOf, goBack, heading, KOS, kosEndgame, look, mangala, notices, pit, playFriend, seats, sendForm, setHidden, test } from "./support";

test("a new visitor starts a game with a bot in one press", async ({ open }) => {
  const page = await open("");
  await expect(page.getByLabel("Your name")).toHaveValue(/^Guest/);
  await look(page, "first-visit");
  await button(page, "Start the game").click();
  await expect(heading(page)).toHaveText("Your turn");
});

test("a form left open in another tab does not undo a name", async ({ open }) => {
  const page = await open("");
  await expect(page.getByLabel("Your name")).toBeVisible();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await sendForm(other, "Ayşe");
  await other.close();
  await button(page, "Start the game").click();
  await expect(page.locator(".plate.near")).toHaveText("Ayşeyou");
});

test("a bad name is told what is wrong with it, and a good one stays text", async ({ open }) => {
  const page = await open("");
  const field = page.getByLabel("Your name");
  const problems = { "   ": "Type a name. Spaces alone are not one.", "a\u202eb": "That name has a character that cannot be shown.", ["ş".repeat(31)]: "That name is too long." };
  for (const [typed, problem] of Object.entries(problems)) {
    await field.fill(typed);
    await button(page, "Start the game").click();
    await expect(field).toHaveAccessibleDescription(problem);
    await expect(field).toBeFocused();
  }
  await look(page, "bad-name");
  const name = "<img src=x onerror=alert(1)>";
  await sendForm(page, name);
  await expect(page.locator(".plate.near")).toContainText(name);
  await expect(page.locator("img")).toHaveCount(0);
});

test("the form's choices reach the game", async ({ games, open }) => {
  const page = await open("");
  const start = async (...labels: string[]) => {
    await sendForm(page, "Ayşe", ...labels);
    await expect(heading(page)).toHaveText("Your turn");
    return (await games.client.games.getState({ gameId: gameIdOf(page) })).game;
  };
  const person = { occupant: { case: "playerId" } };
  await page.locator("summary").click();
  await page.getByLabel("Group").fill("club");
  await look(page, "form");
  await page.locator("summary").click();
  expect(await start("Expert bot", "3 min + 2 s", "3 sets", "The empty side")).toMatchObject({
    seats: [person, ...seats(BotLevel.EXPERT)],
    clock: { bank: { seconds: 180n }, increment: { seconds: 2n } },
    setup: { value: { rules: { sets: 3, leftover: Leftover.EMPTY_SIDE } } },
    group: "club",
  });
  await expect(page.locator(".heading")).toContainText("Set 1 of 3");
  await look(page, "match");
  await goBack(page);
  expect(await start(KOS, "Two against two", "My partner is a friend", "A day a turn")).toMatchObject({
    seats: [person, ...seats(BotLevel.EASY, BotLevel.EASY, BotLevel.EASY)],
    clock: { turnTime: { seconds: 86_400n } },
  });
  await expect(page.getByRole("timer")).toHaveText(/^24h [01]m$/);
  await look(page, "teams");
});

test("switching language keeps what is in the form", async ({ open }) => {
  const page = await open("");
  await page.locator("summary").click();
  for (const label of [KOS, FRIEND, "30 s a turn"]) await page.getByLabel(label).check();
  await page.getByLabel("Your name").fill("Ayşe");
  await button(page, "Türkçe").click();
  await expect(page.getByLabel("Adın")).toHaveValue("Ayşe");
  for (const label of [/^Kös/, /^Arkadaş$/, "Hamle başına 30 sn"]) await expect(page.getByRole("radio", { name: label })).toBeChecked();
  await look(page, "form-in-turkish");
});

test("a bad link's error is in the page's language", async ({ open, servers }) => {
  const page = await open("");
  await sendForm(page, "Ayşe");
  await button(page, "Türkçe").click();
  await expect(heading(page)).toHaveText("Sıra sende");
  const errors = {
    [`game=${gameIdOf(page)})`]: "Bu bağlantı ya da kimlik geçerli değil.",
    "review=x": "Bu oyun artık yok ya da bağlantısı yanlış.",
    "invitation=x": "Bu davetten vazgeçildi ya da bağlantısı eski veya yanlış.",
    "device=x": "Bu bağlantı kullanılmış ya da eskimiş. İlk cihazında yenisini oluştur.",
  };
  for (const [hash, error] of Object.entries(errors)) {
    await page.goto(`${servers.url}#${hash}`);
    await expect(page.getByRole("alert")).toHaveText(error);
  }
});

test("behind 55 running games the past ones are one tap away, and Back keeps the place", async ({ games, open, servers }) => {
  const page = await open("");
  await sendForm(page, "Ayşe");
  await confirm(page, "Abort");
  await expect(heading(page)).toHaveText("No result");
  const { playerId } = await games.as(gameIdOf(page), 1);
  for (let count = 0; count < 55; count++) await games.create(mangala(), { seats: seats(playerId, `Rival ${count}`) });
  await page.goto(servers.url);

  const last = page.getByRole("link", { name: /against Rival 0/ });
  await last.click();
  await expect(heading(page)).toHaveText("Your turn");
  await goBack(page);
  await expect(last).toBeInViewport();
  await page.getByRole("link", { name: "Past games" }).click();
  await expect(page.locator(".games a")).toHaveText([/No result/]);
  await expect(page.locator(".games a")).toBeInViewport();
});

test("a draw offer shows on the list, and its lapse is told", async ({ open }) => {
  const { ayse, bora } = await playFriend(open);
  await ayse.getByRole("link", { name: "My games" }).click();
  await confirm(bora, "Draw", "Offer a draw");
  await expect(notices(bora)).toContainText("Your side has offered a draw.");
  await ayse.getByRole("link", { name: /Bora offers a draw/ }).click();
  await pit(ayse, 1).click();
  for (const page of [ayse, bora]) await expect(notices(page)).toContainText("The draw offer lapsed, since Ayşe played on.");
  await pit(bora, 1).click();
  await expect(notices(bora)).not.toContainText("lapsed");
});

test("my games are live, with those that wait for me first, and a past one opens", async ({ games, open }) => {
  const against = (...names: string[]) => games.create(mangala(), { seats: seats(...names) });
  const past = await against("Defne", "Ece");
  await games.client.games.resign({ gameId: past, playerId: "Ece" });
  await against("Defne", "Fatma");
  const newest = await games.create(kosEndgame(), { seats: seats("Gül", "Defne") });
  const page = await open("Defne");
  const cards = page.locator(".games b:not(.stage *)");
  await expect(cards).toHaveText(["Defne against Fatma", "Defne against Gül"]);
  await look(page, "my-games");

  await games.sow(await against("Hale", "Defne"), "Hale", 1);
  await expect(page.getByRole("region", { name: "Your turn" }).getByRole("link")).toHaveText([/Hale/, /Fatma/]);
  await expect(page).toHaveTitle("(2) Meydan");
  await games.client.games.resign({ gameId: newest, playerId: "Defne" });
  await page.getByRole("link", { name: "Past games" }).click();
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
  const page = await open("Irmak", "past");
  const past = page.getByRole("region", { name: "Past games" }).getByRole("link");
  await expect(past).toHaveCount(20);
  await button(page, "Earlier games").click();
  await expect(past).toHaveCount(25);
  await past.last().click();
  await expect(heading(page)).toHaveText("Irmak won");
  await goBack(page);
  await expect(past.nth(24)).toBeInViewport();

  await page.evaluate(setHidden, true);
  await playAgainst("Lale");
  await page.evaluate(setHidden, false);
  await expect(past.first()).toContainText("Lale");
  await button(page, "Earlier games").click();
  await expect(past).toHaveCount(26);
});

test("a rematch looks past one that was played, whatever its terms", async ({ games, open }) => {
  const gameId = await games.create(mangala(), { seats: seats("Ayşe", BotLevel.EASY) });
  await games.create(kosEndgame(), { gameId: `${gameId}.game2` });
  for (const played of [gameId, `${gameId}.game2`]) await games.client.games.resign({ gameId: played, playerId: "Ayşe" });
  const page = await open("Ayşe", `game=${gameId}`);
  await confirm(page, "Rematch");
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

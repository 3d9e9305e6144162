import { button, confirm, expect, FRIEND, gameIdOf, goBack, hashOf, heading, KOS, look, notices, pit, playFriend, sendForm, setHidden, takeSeat, test } from "./support";

test("a timed game does not exist until the host and the friend are both there", async ({ games, open }) => {
  const ayse = await open("");
  await sendForm(ayse, "Ayşe", FRIEND, "10 s a turn");
  await button(ayse, "Invite").click();
  await expect(ayse.getByLabel("Link")).toHaveValue(ayse.url());
  await look(ayse, "share");
  await button(ayse, "Close").click();
  await look(ayse, "waiting");
  await ayse.evaluate(setHidden, true);

  const bora = await open("", hashOf(ayse));
  await expect(bora.getByRole("heading", { name: "Ayşe invites you to a game of Mangala" })).toBeVisible();
  await expect(bora.getByText("Ayşe is away.")).toBeVisible();
  await look(bora, "invitation");
  await takeSeat(bora, "Bora");
  await expect(bora.getByRole("heading", { name: "Waiting for the other players" })).toBeVisible();
  const gameId = hashOf(ayse).replace("invitation=", "");
  await expect(games.state(gameId)).rejects.toMatchObject({ reason: "GAME_NOT_FOUND" });

  await ayse.getByRole("link", { name: "My games" }).click();
  await expect(ayse.getByRole("heading", { name: "Ayşe’s games" })).toBeVisible();
  await ayse.evaluate(setHidden, false);
  await expect(ayse.getByText("Bora is ready to play Mangala.")).toBeVisible();
  await ayse.getByRole("link", { name: "Open" }).click();
  await pit(ayse, 1).click();
  await expect(bora.getByRole("log")).toContainText("Ayşe sowed pit 1");
  expect(gameIdOf(bora)).toBe(gameId);
});

test("a game over days starts without its host, and an invitation can be called off", async ({ open }) => {
  const ayse = await open("");
  await sendForm(ayse, "Ayşe", FRIEND, "A day a turn");
  const kept = hashOf(ayse);
  await goBack(ayse);
  await sendForm(ayse, "Ayşe", FRIEND);
  const can = await open("", hashOf(ayse));
  await button(ayse, "Call it off").click();
  await expect(can.getByRole("alert")).toContainText("This invitation was called off");
  await ayse.close();

  const bora = await open("", kept);
  await takeSeat(bora, "Bora");
  await expect(heading(bora)).toHaveText("Ayşe’s turn");
});

test("four friends choose their sides, and the buttons wait again when one fills up", async ({ open }) => {
  const ayse = await open("");
  await sendForm(ayse, "Ayşe", KOS, FRIEND, "Two against two");
  const [bora, can, defne] = [await open("", hashOf(ayse)), await open("", hashOf(ayse)), await open("", hashOf(ayse))];
  await takeSeat(bora, "Bora");
  await expect(button(defne, "Play against Ayşe")).toBeEnabled();
  await look(defne, "invitation-to-teams");
  const before = await button(defne, "Play against Ayşe").elementHandle();
  await takeSeat(can, "Can", "Play with Ayşe");
  await expect(button(defne, "Play with Ayşe")).toBeHidden();
  expect(await before!.evaluate((old) => old.isConnected)).toBe(false);
  await takeSeat(defne, "Defne");
  await expect(defne.locator(".plate.near bdi")).toHaveText(["Bora", "Defne"]);
  await expect(can.locator(".plate.near bdi")).toHaveText(["Ayşe", "Can"]);
});

test("a name gives no seat, a friend in another browser is told why, and a device's link brings them back", async ({ open }) => {
  const { ayse, bora, gameId } = await playFriend(open);
  const phone = await open("");
  await sendForm(phone, "Bora");
  await phone.goto(bora.url());
  await expect(notices(phone)).toContainText("You are watching. If a seat here is yours, open My games in the browser where you played");
  await expect(phone.locator(".board button")).toHaveCount(0);

  await bora.getByRole("link", { name: "My games" }).click();
  await expect(notices(ayse)).toContainText("Bora is away.");
  await button(bora, "Use another device").click();
  const link = await bora.getByLabel("Link").inputValue();
  const otherTab = await phone.context().newPage();
  await otherTab.goto(link);
  await expect(otherTab.getByText("This browser now plays as Bora.")).toBeVisible();
  await look(otherTab, "device");
  await button(otherTab, "Continue").click();
  await expect(otherTab.getByRole("link", { name: /Bora against Ayşe/ })).toBeVisible();
  await phone.bringToFront();
  await pit(ayse, 1).click();
  await pit(phone, 1).click();
  await expect(ayse.getByRole("log")).toContainText("Bora sowed pit 1");
  expect(gameIdOf(phone)).toBe(gameId);
  await expect((await open("", new URL(link).hash.slice(1))).getByRole("alert")).toContainText("This link has been used");
});

test("a rematch is announced in the review and in an earlier game, and its link gives the friend their seat", async ({ open }) => {
  const { ayse, bora, gameId } = await playFriend(open, [KOS]);
  const firstGame = bora.url();
  await confirm(ayse, "Abort");
  await bora.getByRole("link", { name: "Review" }).click();
  await confirm(ayse, "Rematch");
  await expect(bora.locator(".story")).toContainText("Ayşe wants a rematch.");
  await look(bora, "rematch-in-review");
  await expect((await open("", hashOf(ayse))).getByText("Every seat belongs to someone else.")).toBeVisible();
  await bora.goto(ayse.url());
  await button(bora, "Accept").click();
  await expect(heading(bora)).toHaveText("Your turn");
  expect(gameIdOf(bora)).toBe(`${gameId}.game2`);

  await confirm(bora, "Abort");
  await bora.goto(firstGame);
  await confirm(ayse, "Rematch");
  await expect(bora.locator(".story")).toContainText("Ayşe wants a rematch.");
  await bora.getByRole("link", { name: "Open" }).click();
  await button(bora, "Decline").click();
  await expect(ayse.getByRole("alert")).toContainText("This invitation was called off");
  await bora.goto(firstGame);
  await confirm(bora, "Rematch");
  await ayse.goto(firstGame);
  await confirm(ayse, "Rematch");
  await expect(heading(ayse)).toHaveText("Your turn");
  expect(gameIdOf(ayse)).toBe(`${gameId}.game3`);
});

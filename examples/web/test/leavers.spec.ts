import { button, confirm, expect, heading, KOS, look, notices, pit, playFriend, setHidden, test } from "./support";

const PARTNERS = [KOS, "Two against two"];

test("a bot stands in for a partner who leaves, and everyone is told of the return", async ({ games, open }) => {
  const { ayse, bora, gameId } = await playFriend(open, [...PARTNERS, "3 min + 2 s"]);
  await games.playOut(gameId, ({ seats, status }) => seats[2].ownTurns > 0 && status.value?.seat === 1);
  await bora.evaluate(setHidden, true);
  await expect(notices(ayse)).toContainText(/Bora is away. Time to come back: 0:\d\d/);
  await expect(notices(ayse)).toContainText("Medium bot stands in for Bora.", { timeout: 60_000 });
  await games.playOut(gameId, ({ seats, status }) => seats[2].standInTurns > 0 && status.value?.seat === 1);

  await bora.evaluate(setHidden, false);
  await expect(notices(ayse)).toContainText("Bora is back.");
  await expect(notices(bora)).toContainText("A bot stood in while you were away. The seat is yours again.");
  await expect(button(bora, "Resign")).toBeEnabled();
});

test("a partner whose time runs out does not lose the game for both", async ({ games, open }) => {
  const { ayse, bora, gameId } = await playFriend(open, [...PARTNERS, "3 min + 2 s"]);
  // Past his first turn, whose grace would add to the wait.
  await games.playOut(gameId, ({ seats, status }) => seats[2].ownTurns > 1 && status.value?.seat === 3);
  await bora.close();
  await games.client.arbiter.adjustClock({ gameId, seat: 3, change: { seconds: -600n } });
  await expect(ayse.getByRole("log")).toContainText("Bora’s time ran out.The clock, for Bora,");
  await expect(heading(ayse)).toHaveText("Your turn");
});

test("a return before any stand-in is told too", async ({ open }) => {
  const { ayse, bora } = await playFriend(open);
  await pit(ayse, 1).click();
  await expect(heading(ayse)).toHaveText("Bora’s turn");
  await ayse.evaluate(setHidden, true);
  await expect(notices(bora)).toContainText(/Ayşe is away. Time to come back: [12]:\d\d/);
  await ayse.evaluate(setHidden, false);
  await expect(notices(bora)).toContainText("Ayşe is back.");
});

for (const clock of ["No clock", "A day a turn"]) {
  test(`a partner is told what resigning does, and then can only watch: ${clock}`, async ({ open }) => {
    const { ayse, bora } = await playFriend(open, [...PARTNERS, clock]);
    await button(ayse, "Throw").click();
    await button(ayse, "Resign").click();
    await expect(ayse.getByRole("dialog")).toContainText("A bot will take your seat for good, and Bora will play on.");
    await look(ayse, "resigning-in-a-team");
    await button(ayse.getByRole("dialog"), "Resign").click();
    await expect(notices(ayse)).toContainText("You have resigned, and can only watch.");
    await expect(ayse.locator(".actions button")).toHaveText(["Rules", "Share"]);
    await expect(button(ayse, "Throw")).toHaveCount(0);

    await expect(bora.getByRole("log")).toContainText("Ayşe resigned.Medium bot stands in for Ayşe.");
    await button(bora, "Resign").click();
    await expect(bora.getByRole("dialog")).toContainText("Ayşe will lose with you.");
    await button(bora.getByRole("dialog"), "Resign").click();
    await expect(heading(ayse)).toHaveText(/Easy bot 2 & Easy bot 4 won/);
  });
}

test("a game can be aborted until one's side has moved", async ({ open }) => {
  const { ayse, bora } = await playFriend(open);
  await pit(ayse, 1).click();
  await expect(button(ayse, "Resign")).toBeVisible();
  await expect(button(ayse, "Abort")).toBeHidden();
  await confirm(bora, "Abort");
  await expect(heading(ayse)).toHaveText("No result");
  await expect(ayse.locator(".result")).toHaveText("Bora aborted the game.");
});

test("a first turn's warning says that the game will be called off", async ({ games, open }) => {
  const { ayse, gameId } = await playFriend(open, ["3 min + 2 s"]);
  await games.client.arbiter.adjustClock({ gameId, seat: 1, change: { seconds: -180n } });
  await expect(notices(ayse)).toContainText("If time runs out now, the game is called off, with no result.");
  await expect(notices(ayse)).not.toContainText("lose");
  await expect(heading(ayse)).toHaveText("No result", { timeout: 60_000 });
});

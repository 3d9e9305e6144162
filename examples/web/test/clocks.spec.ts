import { BotLevel } from "meydan-client";
import { expect, heading, kosEndgame, look, mangala, pit, seats, test } from "./support";

const HOUR = { seconds: 3600n };

test("the clock's move is told as the clock's, and a forfeit is announced before it comes", async ({ games, open }) => {
  const gameId = await games.create(mangala([0, 0, 3, 0, 0, 0, 0], [2, 2, 2, 2, 2, 2, 0]), { clock: { turnTime: HOUR, firstTurnGrace: { seconds: 120n }, forfeitAfter: 2 } });
  const page = await open("Ayşe", `game=${gameId}`);
  await expect(page.locator(".notices")).toContainText("Ayşe has 2:00 extra for the first turn.");
  const runOut = () => games.client.arbiter.adjustClock({ gameId, seat: 1, change: { seconds: -7200n } });
  await runOut();
  await expect(page.getByRole("log")).toContainText("Ayşe’s time ran out.The clock, for Ayşe, sowed pit 3.");
  await expect(page.getByRole("log")).not.toContainText("Ayşe sowed");

  await games.sow(gameId, "Bora", 1);
  await expect(page.locator(".notices")).toHaveText("If time runs out now, you lose.");
  await look(page, "last-chance");
  await runOut();
  await expect(page.getByRole("log")).toContainText("Ayşe lost on time. Bora won.");
});

test("a turn finished in time clears the warning, but a throw alone does not", async ({ games, open }) => {
  const gameId = await games.create(kosEndgame(), { clock: { turnTime: HOUR, forfeitAfter: 3 } });
  const page = await open("Ayşe", `game=${gameId}`);
  const { games: calls, arbiter } = games.client;
  const waive = { kind: { case: "waive" as const, value: {} } };
  const passTurn = async (playerId: string) => {
    const { state } = await calls.throwSticks({ gameId, playerId });
    if (state!.status.value!.seat === (playerId === "Ayşe" ? 1 : 2)) await calls.makeMove({ gameId, playerId, move: waive });
  };
  await arbiter.adjustClock({ gameId, seat: 1, change: { seconds: -7200n } });
  await expect(heading(page)).toHaveText("Bora’s turn");
  await passTurn("Bora");
  await calls.throwSticks({ gameId, playerId: "Ayşe" });
  await games.shownAfter(gameId, 0, page);
  await expect(page.locator(".notices")).toHaveText("Ayşe has 1 timeout in a row, and loses at 3.");
  await calls.makeMove({ gameId, playerId: "Ayşe", move: waive });
  await passTurn("Bora");
  await games.shownAfter(gameId, 0, page);
  await expect(heading(page)).toHaveText("Your turn");
  await expect(page.locator(".notices")).not.toContainText("timeout");
});

test("banks, a pause and an absence are shown", async ({ games, open }) => {
  const clock = { bank: { seconds: 600n }, increment: { seconds: 300n }, forfeitAfter: 1 };
  const gameId = await games.create(mangala(), { clock, presence: { absenceLimit: { seconds: 1800n } } });
  const page = await open("Ayşe", `game=${gameId}`);
  await expect(page.locator(".notices")).toContainText(/Bora is away. Time to come back: (30:00|2\d:\d\d)/);
  await expect(page.locator(".plate.far").getByRole("timer")).toHaveText("10:00");
  await pit(page, 1).click();
  await expect(page.locator(".plate.near").getByRole("timer")).toHaveText(/^1[345]:\d\d$/);

  await games.client.arbiter.pauseGame({ gameId, limit: { seconds: 600n } });
  await expect(heading(page)).toHaveText("Paused");
  await expect(page.locator(".notices")).toContainText(/Play goes on within (10:00|\d:\d\d)/);
  await look(page, "paused");
  await games.client.arbiter.resumeGame({ gameId });
  await open("Bora", `game=${gameId}`);
  await expect(page.locator(".notices")).toHaveText("");
});

test("a stand-in's moves are not told as the player's", async ({ games, open }) => {
  const gameId = await games.create(mangala(), { seats: seats("Ayşe", BotLevel.MEDIUM), presence: { absenceLimit: { seconds: 1n }, standIn: BotLevel.EASY } });
  await expect.poll(async () => (await games.state(gameId)).seats[0].standInTurns).toBeGreaterThan(0);
  const page = await open("Can", `game=${gameId}`);
  await expect(page.getByRole("log")).toContainText("Easy bot stands in for Ayşe.A bot, for Ayşe, sowed");
});

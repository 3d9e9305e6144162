// The club's own calls, and what outlasts its processes.

import { type APIRequest, test as plainTest } from "@playwright/test";
import { BotLevel, Leftover, Verdict } from "meydan-client";
import { connect } from "meydan-client/node";
import { startServers } from "./servers";
import { button, confirm, expect, FRIEND, gameIdOf, Games, haveBothMoved, heading, mangala, notices, pit, seats, sendForm, type Servers, takeSeat, test } from "./support";

const AGAINST_BOT = { game: "mangala", others: [BotLevel.EASY], clock: "none", sets: 1, leftover: Leftover.OWNER, group: "" };
const WITH_FRIEND = { ...AGAINST_BOT, others: ["friend"] };

/** A new guest, with a cookie of their own. */
async function guest(requests: APIRequest, { url }: Servers) {
  const device = await requests.newContext({ baseURL: url });
  const ask = async (name: string, data: object = {}) => (await device.post(`/api/${name}`, { data })).json();
  return { device, ask, ...((await ask("enter")) as { id: string; token: string }) };
}

test("a guest's token plays their own seat, and does nothing more", async ({ playwright, servers }) => {
  const [ayse, bora] = [await guest(playwright.request, servers), await guest(playwright.request, servers)];
  const { id: gameId } = await ayse.ask("invite", AGAINST_BOT);
  const client = connect(servers.meydanUrl, { token: bora.token });
  await expect(client.games.resign({ gameId, playerId: ayse.id })).rejects.toMatchObject({ reason: "FORBIDDEN" });
  await expect(client.games.createGame({ ...mangala(), seats: seats(bora.id, 1) })).rejects.toMatchObject({ reason: "FORBIDDEN" });
  client.close();
  expect(await bora.ask("rematch", { gameId })).toMatchObject({ reason: "NOT_SEATED" });
  expect(await ayse.ask("rematch", { gameId })).toMatchObject({ reason: "GAME_RUNNING" });
  expect(await bora.ask("leave", await ayse.ask("invite", WITH_FRIEND))).toMatchObject({ reason: "NOT_SEATED" });
  expect((await ayse.device.storageState()).cookies).toMatchObject([{ httpOnly: true, sameSite: "Lax" }]);
});

test("bad input is told its cause, and changes nothing", async ({ playwright, request, servers }) => {
  const { ask, device } = await guest(playwright.request, servers);
  await ask("rename", { name: "  Ays\u0327e " });
  for (const [name, data, cause] of [
    ["rename", { name: "\u200b" }, "missing"],
    ["rename", { name: "a\u0007" }, "unprintable"],
    ["rename", {}, "name"],
    ["invite", { ...AGAINST_BOT, others: [1, 1, 1] }, "two seats"],
    ["invite", { ...AGAINST_BOT, clock: "constructor" }, "clock"],
    ["invite", { ...AGAINST_BOT, group: "a b" }, "group"],
    ["names", { ids: Array(101).fill("a") }, "ids"],
    ["rename", { name: "a".repeat(20_000) }, "too large"],
  ] as const) {
    expect(await ask(name, data)).toEqual({ reason: "BAD_REQUEST", message: expect.stringContaining(cause) });
  }
  expect((await device.post("/api/rename", { form: { name: "Mallory" } })).status()).toBe(400);
  expect((await request.post(`${servers.url}api/invite`, { data: AGAINST_BOT })).status()).toBe(401);
  expect(await ask("enter")).toMatchObject({ name: "Ayşe" });
  expect(await ask("invitations")).toEqual([]);
});

test("one visitor can have only so many invitations, new games and running games", async ({ games, playwright, servers }) => {
  const { ask } = await guest(playwright.request, servers);
  const reasonsOf = async (count: number, terms: object) => (await Promise.all(Array.from({ length: count }, () => ask("invite", terms)))).flatMap(({ reason }) => reason ?? []);
  expect(await reasonsOf(11, WITH_FRIEND)).toEqual(["TOO_MANY_INVITATIONS"]);
  expect(await reasonsOf(51, AGAINST_BOT)).toEqual(["TOO_MANY_NEW_GAMES"]);
  expect(await ask("seek", { game: "kos" })).toMatchObject({ reason: "TOO_MANY_NEW_GAMES" });

  const busy = await guest(playwright.request, servers);
  await Promise.all(Array.from({ length: 100 }, () => games.create(mangala(), { seats: seats(busy.id, "Rival") })));
  expect(await busy.ask("invite", AGAINST_BOT)).toMatchObject({ reason: "TOO_MANY_RUNNING_GAMES" });
});

test("one address can make only so many guests, and one guest so many calls", async ({ playwright, servers }) => {
  // As the proxy would name a visitor.
  const proxy = await playwright.request.newContext({ baseURL: servers.url, extraHTTPHeaders: { "x-forwarded-for": "192.0.2.1", cookie: "device=" } });
  const statuses = [];
  for (let count = 0; count < 501; count++) statuses.push((await proxy.post("/api/enter", { data: {} })).status());
  expect(statuses.indexOf(429)).toBe(500);

  const { ask } = await guest(playwright.request, servers);
  const answers = await Promise.all(Array.from({ length: 600 }, () => ask("invitations")));
  expect(answers.flatMap(({ reason }) => reason ?? [])).toEqual(["TOO_MANY_CALLS"]);
});

test("a device's link changes nothing on that device, and gets too old", async ({ playwright, servers }) => {
  const [ayse, other] = [await guest(playwright.request, servers), await guest(playwright.request, servers)];
  const secret = async () => (await ayse.device.storageState()).cookies[0].value;
  const [link, before] = [await ayse.ask("makeDeviceLink"), await secret()];
  await ayse.ask("useDeviceLink", link);
  expect(await secret()).toBe(before);
  expect(await other.ask("readDeviceLink", link)).toMatchObject({ id: ayse.id });
  servers.changeClubData("UPDATE device_links SET expires = expires - 15 * 60000");
  expect(await other.ask("useDeviceLink", link)).toMatchObject({ reason: "DEVICE_LINK_GONE" });
});

test("an invitation lasts seven days, also while the club is down", async ({ playwright, servers }) => {
  const { ask } = await guest(playwright.request, servers);
  const [young, old] = [await ask("invite", WITH_FRIEND), await ask("invite", WITH_FRIEND)];
  await servers.killClub();
  for (const [{ id }, hours] of [[young, 167], [old, 169]]) servers.changeClubData(`UPDATE invitations SET created = created - ${hours} * 3600000 WHERE id = '${id}'`);
  await servers.startClub();
  expect(await ask("invitations")).toEqual([expect.objectContaining({ id: young.id })]);
  expect(await ask("attend", old)).toMatchObject({ reason: "INVITATION_GONE" });
});

test("a start that is refused leaves nothing behind, and one that was cut off is finished", async ({ games, playwright, servers }) => {
  const [ayse, bora] = [await guest(playwright.request, servers), await guest(playwright.request, servers)];
  const { id } = await ayse.ask("invite", { ...WITH_FRIEND, clock: "day" });
  await games.client.operator.setMaintenance({ on: true });
  const refusals = await Promise.all([ayse.ask("invite", AGAINST_BOT), bora.ask("accept", { id, seat: 2 })]);
  await bora.ask("leave", { id });
  await games.client.operator.setMaintenance({ on: false });
  expect(refusals).toMatchObject([{ reason: "MAINTENANCE" }, { reason: "MAINTENANCE" }]);
  expect(await ayse.ask("invitations")).toEqual([expect.objectContaining({ id, status: "open", seats: [expect.anything(), {}] })]);

  const live = await ayse.ask("invite", WITH_FRIEND);
  await expect.poll(async () => (await Promise.all([ayse.ask("attend", live), bora.ask("accept", { ...live, seat: 2 })]))[1].status).toBe("started");
  await servers.killClub();
  servers.changeClubData(`UPDATE invitations SET status = 'starting' WHERE id = '${live.id}'`);
  await servers.startClub();
  expect(await ayse.ask("leave", live)).toMatchObject({ reason: "GAME_RUNNING" });
  expect(await ayse.ask("attend", live)).toMatchObject({ status: "started" });
});

test("a game that maintenance holds up can be called off, and otherwise starts with nobody looking", async ({ games, playwright, servers }) => {
  const [ayse, bora] = [await guest(playwright.request, servers), await guest(playwright.request, servers)];
  const invite = () => ayse.ask("invite", { ...WITH_FRIEND, clock: "day" });
  const [kept, dropped] = [await invite(), await invite()];
  await games.client.operator.setMaintenance({ on: true });
  const accepting = [kept, dropped].map(({ id }) => bora.ask("accept", { id, seat: 2 }));
  await expect.poll(() => ayse.ask("invitations")).toContainEqual(expect.objectContaining({ id: dropped.id, status: "starting" }));
  await ayse.ask("leave", dropped);
  await Promise.all(accepting);
  await games.client.operator.setMaintenance({ on: false });
  expect(await bora.ask("attend", dropped)).toMatchObject({ status: "calledOff" });

  // The club sweeps as it starts, and then each minute.
  await servers.killClub();
  await servers.startClub();
  await expect.poll(async () => (await games.client.games.listGames({ playerId: ayse.id })).games.map(({ game }) => game?.gameId)).toEqual([kept.id]);
});

test("one who cancels while their first call is under way is not paired", async ({ playwright, servers }) => {
  const [gone, next] = [await guest(playwright.request, servers), await guest(playwright.request, servers)];
  const seek = ({ ask }: typeof gone) => ask("seek", { game: "mangala" });
  let calls: Promise<unknown>[] = [];
  await servers.holdClubCalls(async () => {
    calls = [seek(gone), seek(gone)];
    // The later one is answered at once, which shows that the earlier one has arrived.
    await Promise.race(calls);
    await gone.ask("stopSeeking");
  });
  await Promise.all(calls);
  expect(await seek(next)).toEqual({});
  await next.ask("stopSeeking");
});

test("of those who race for a seat one gets it, and those who race to be paired get one game each", async ({ games, playwright, servers }) => {
  const [host, ...rivals] = await Promise.all(Array.from({ length: 7 }, () => guest(playwright.request, servers)));
  const { id } = await host.ask("invite", { ...WITH_FRIEND, clock: "day" });
  const answers = await Promise.all(rivals.map(({ ask }) => ask("accept", { id, seat: 2 })));
  expect(answers.map(({ status, reason }) => status ?? reason).sort()).toEqual([...Array(5).fill("SEAT_TAKEN"), "started"]);

  const seekThrice = () => Promise.all(rivals.map(async ({ ask }) => (await Promise.all([1, 2, 3].map(() => ask("seek", { game: "kos" })))).some(({ gameId }) => gameId)));
  await expect.poll(seekThrice).toEqual(Array(6).fill(true));
  for (const { id: playerId } of rivals) {
    expect((await games.client.games.listGames({ playerId })).games.filter(({ game }) => game?.rated)).toHaveLength(1);
  }
});

test("an annulled game leaves the ratings as if it had never been played, and a result that comes again counts once", async ({ games, playwright, servers }) => {
  const [ayse, bora, can, defne] = await Promise.all([1, 2, 3, 4].map(() => guest(playwright.request, servers)));
  const mine = async ({ ask }: typeof ayse) => (await ask("ratings")).mine;
  const beat = async (winner: typeof ayse, loser: typeof ayse, count: number) => {
    const gameId = await games.create(mangala(), { rated: true, seats: seats(winner.id, loser.id) });
    await games.playOut(gameId, haveBothMoved);
    await games.client.arbiter.adjudicate({ gameId, verdict: Verdict.FIRST_WON });
    await expect.poll(() => mine(winner)).toMatchObject([{ games: count }]);
    return gameId;
  };
  const unplayed = await games.create(mangala(), { rated: true, seats: seats(can.id, defne.id) });
  await games.client.games.resign({ gameId: unplayed, playerId: defne.id });
  const annulled = await beat(bora, ayse, 1);
  await beat(ayse, bora, 2);
  await beat(can, defne, 1);
  expect(await mine(ayse)).not.toEqual(await mine(can));
  await games.client.arbiter.annulGame({ gameId: annulled });
  await expect.poll(() => mine(ayse)).toEqual(await mine(can));

  // A new subscription starts again at the oldest result.
  await servers.killClub();
  await games.client.results.deleteSubscription({ subscription: "club" });
  await servers.startClub();
  await expect.poll(async () => (await games.client.results.listSubscriptions({})).subscriptions).toMatchObject([{ backlog: 0n }]);
  expect(await mine(can)).toEqual([{ game: "mangala", rating: expect.any(Number), games: 1 }]);
  expect([await mine(ayse), await mine(bora)]).toEqual([await mine(can), await mine(defne)]);
});

plainTest("games, invitations, identities and ratings outlast the killing of both processes", async ({ browser }) => {
  const servers = await startServers("file");
  try {
    const games = new Games(servers.backend);
    const [ayse, bora] = [await browser.newPage({ locale: "en" }), await browser.newPage({ locale: "en" })];
    const both = [ayse, bora];
    for (const page of both) await page.goto(servers.url);
    await sendForm(ayse, "Ayşe", "Anyone, rated");
    await sendForm(bora, "Bora", "Anyone, rated");
    await expect(heading(ayse)).toBeVisible();
    await games.playOut(gameIdOf(ayse), haveBothMoved);
    await confirm(bora, "Resign");
    await ayse.goto(`${servers.url}#ratings`);
    await expect(ayse.getByText(/Your rating is 16\d\d, after 1 game/)).toBeVisible();

    const invite = async () => {
      await ayse.goto(`${servers.url}#new`);
      await sendForm(ayse, "Ayşe", FRIEND, "10 min + 5 s");
      return ayse.url();
    };
    const [later, now] = [await invite(), await invite()];
    await bora.goto(now);
    await takeSeat(bora, "Bora");
    await pit(ayse, 1).click();
    await expect(bora.getByRole("log")).toContainText("Ayşe sowed pit 1.");
    await servers.killClub();
    // This result is still in the feed when the machine dies.
    const unread = await games.create(mangala(), { rated: true, seats: (await games.state(gameIdOf(ayse))).seats.map(({ occupant }) => occupant!) });
    await games.playOut(unread, haveBothMoved);
    await games.client.arbiter.adjudicate({ gameId: unread, verdict: Verdict.DRAW });
    await servers.killReplica();
    await expect(notices(bora)).toContainText("Reconnecting");

    await servers.startClub();
    await servers.startReplica();
    await bora.reload();
    await expect(bora.locator(".plate.near")).toContainText("Borayou");
    await bora.locator(".playable").first().click();
    await expect(ayse.getByRole("log")).toContainText("Bora sowed pit 1.");
    await ayse.goto(`${servers.url}#ratings`);
    await expect(ayse.getByText(/Your rating is 16\d\d, after 2 games/)).toBeVisible();
    for (const page of both) await page.goto(later);
    await button(bora, "Play against Ayşe").click();
    await expect(heading(ayse)).toHaveText("Your turn");
    await Promise.all(both.map((page) => page.close()));
  } finally {
    await servers.stop();
  }
});

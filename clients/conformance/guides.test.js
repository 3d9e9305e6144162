// Runs the guides for those who use no library, as they are written.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { WebSocket } from "ws";
import { TARGET } from "./fleet.js";
import { until } from "./wait.js";

let server, address;

before(async () => {
  server = spawn(join(TARGET, "meydan"), ["serve", "--in-memory", "--listen", "127.0.0.1:0", "--bot-delay", "0s"]);
  let log = "";
  server.stderr.on("data", (chunk) => (log += chunk));
  [, address] = await until("the server listens", () => /listening.*(127\.0\.0\.1:\d+)\s/.exec(log));
});
after(() => server.kill());

async function blocksOf(guide, language) {
  const text = await readFile(new URL(`../../docs/${guide}.md`, import.meta.url), "utf8");
  const blocks = text.replaceAll("127.0.0.1:50051", address).split("```").filter((block) => block.startsWith(`${language}\n`));
  return blocks.map((block) => block.slice(language.length)).join("");
}

const bash = async (script) => (await promisify(execFile)("bash", ["-ec", script])).stdout;

test("the guide to WebSockets plays a whole game", async () => {
  await bash(await blocksOf("websockets", "sh"));
  const printed = [];
  runInNewContext(await blocksOf("websockets", "js"), { WebSocket, console: { log: (...words) => printed.push(words.join(" ")) } });
  await until("the socket has closed", () => printed.length >= 2);
  assert.match(printed.join("\n"), /^VERDICT_\w+\nclosed 1000 $/);
});

test("the guide to JSON plays a game, shows its error as it is, and pulls its feeds", async () => {
  const replies = (await bash(await blocksOf("json", "sh"))).trim().split("\n").map((line) => JSON.parse(line));
  const shown = JSON.parse(await blocksOf("json", "json"));
  const refusal = replies.find(({ code }) => code);
  for (const detail of refusal.details) detail.value = "…";
  assert.deepEqual(refusal, shown);
  assert.ok(replies.flatMap(({ results = [] }) => results).some(({ game }) => game.gameId === "j1"));
  assert.equal(replies.at(-1).notifications[0].reason, "NOTIFICATION_REASON_GAME_ENDED");
});

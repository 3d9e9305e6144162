// Shows that the suite can fail: each fault is planted in a copy of the built TypeScript library.

import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { nodeLibrary } from "./libraries.js";
import * as scenarios from "./scenarios/index.js";
import { Stage } from "./stage.js";
import { waitLimitMs } from "./wait.js";

const LIBRARY = join(import.meta.dirname, "../typescript");
const WAIT_LIMIT_MS = 10_000;

/** What the library then does, the file, the code and its replacement, and the scenario with its complaint. */
const FAULTS = [
  ["repeats events", "watcher", "afterVersion: last?.version ?? 0, afterTag: last?.tag ?? 0", "afterVersion: 0", "cut", /differ from the log/],
  ["misses events", "watcher", "afterVersion: last?.version ?? 0, afterTag: last?.tag ?? 0", "afterVersion: last ? undefined : 0", "cut", /differ from the log/],
  ["hides a lost connection", "caller", 'yield { connection: "reconnecting", error };', "", "cut", /is reconnecting/],
  ["waits out silence for ever", "caller", "this.limits.silenceMs", "1e9", "silence", /has caught up/],
  ["keeps a dead connection", "caller", "this.#links.retire(link);", ";", "stalledMove", /play returns/],
  ["gives up on a stopped replica", "errors", '["UNREACHABLE", "NO_TOKEN"]', '["NO_TOKEN"]', "restarts", /has caught up/],
  ["keeps an expired token", "caller", "this.#tokens?.discard(token);", ";", "expiry", /third token/],
  ["streams in its sleep", "caller", "this.#isAsleep = true;", "", "sleep", /is asleep/],
  ["splices two histories", "watcher", "afterTag: last?.tag ?? 0", "afterTag: 0", "historyChanged", /differ from the log/],
  ["starts again without a word", "watcher", "this.#restarts += 1;", ";", "historyChanged", /differ from the log/],
  ["sends no request id", "calls", '"gameId" : "requestId"', '"gameId" : "none"', "lostReply", /VERSION_MISMATCH/],
  ["makes up no game id", "calls", '"gameId" : "requestId"', '"none" : "requestId"', "lostReplies", /two games/],
  ["sends no expected version", "session", "expectedVersion: version, expectedTag: tag, ", "", "overtaken", /Missing expected rejection/],
  ["sends no expected tag", "session", ", expectedTag: tag", "", "requests", /names another state/],
  ["retries a refusal", "caller", "isRenewable || mayPass(error)", "true", "refusals", /GAME_NOT_FOUND/],
  ["takes a reset for a refusal", "errors", 'error.reason !== "UNREACHABLE" && ', "", "abortedCalls", /isOutcomeUnknown/],
  ["retries without jitter", "backoff", "(0.5 + Math.random() / 2)", "1.01", "backoff", /jitter/],
  ["ignores RetryInfo", "backoff", "(error.retryAfterMs ?? 0)", "0", "retryInfo", /too soon/],
  ["sends a tap while another is on its way", "taps", "this.isPlayingFrom(from) || ", "", "tapInFlight", /VERSION_MISMATCH/],
  ["makes two moves of a double tap", "taps", " || isTooSoon", "", "doubleTap", /Missing expected rejection/],
  ["sends no entropy", "session", ", entropy: check.entropy", "", "fairThrows", /fair throws failed/],
  ["skips the seed's hash", "throws", "areEqual(sha256(seed), game.seedHash) && ", "", "swappedSeed", /cheat went unseen/],
  ["skips the sticks", "throws", "thrown.open.join() === open.join() && ", "", "turnedStick", /cheat went unseen/],
  ["counts by the device's clock", "clock", "(performance.now() + this.#offsetMs)", "Date.now()", "clocks", /server's time is used/],
  ["never draws on a bank", "session", "timeLeftMs ?? Infinity", "Infinity", "clocks", /bank is not drawn on/],
  ["misses a change of presence", "watcher", "isFirst || message.presence", "isFirst", "presence", /has Bora here/],
  ["keeps a game that ended unseen", "list", "await this.#lookUpUnconfirmed();", "", "following", /list has caught up/],
  ["loses an error's details", "errors", "metadata: info.metadata, ", "", "refusedCalls", /empty_pit/],
  ["loses an answer's details", "errors", "{ metadata, field,", "{ field,", "refusals", /empty_pit/],
  ["makes every move a call", "game-stream", "this.#outbox && !isByCalls", "false", "requests", /one stream/],
  ["needs the stream", "game-stream", "if (isFromService)", "if (true)", "olderServer", /UNSPECIFIED/],
  ["waits for a stream that is held", "game-stream", "Math.min(LONGEST_WAIT_FOR_PLAY_MS,", "Math.min(1e9,", "bufferingProxy", /join returns/],
  ["keeps to a sick replica", "game-stream", "answer !== undefined", "false", "sickReplica", /play returns/],
  ["sends no heartbeats", "game-stream", "outbox.requests.push({});", "", "heartbeats", /outlasted/],
  ["sends no think time", "session", ", thinkTime })", "})", "thinkTime", /no think time/],
  ["thinks anew after a draw offer", "lag", '"drawOffered", ', "", "thinkTime", /began again/],
  ["ignores the end of an animation", "session", "this.#watcher.thinkingSince = performance.now();", "", "thinkTime", /too soon/],
  ["keeps a daily game's pace in blitz", "game-stream", "this.pace.heartbeatMs < askedMs", "false", "pace", /not hurried/],
  ["waits long on a dead link in blitz", "pace", "heartbeatMs * HEARTBEATS_MISSED_ON_A_CLOCK", "Infinity", "deadLinkInBlitz", /play returns/],
  ["counts down as if there were no delay", "session", " - delayMs", "", "countdown", /not allowed for/],
  ["sends an illegal premove", "session", "!isLegal || ", "", "premove", /ILLEGAL_MOVE/],
  ["keeps a premove for the next set", "premove", 'kind.case === "setEnded"', "false", "stalePremove", /next set/],
  ["sends a premove past a move on its way", "premove", "!this.wasPlaying", "true", "premoveBehindAMove", /DOUBLE_TAP/],
  ["passes on an unknown event", "watcher", "event.kind.case !== undefined", "true", "newerServer", /not skipped/],
  ["leaves its connection open", "links", "link.close();", "", "closing", /no connection is left/],
  ["acknowledges before its handler", "feeds", "await handle(item);", "await feed.acknowledge(item); await handle(item);", "results", /acknowledged unhandled/],
];

describe("the suite catches a library that", { concurrency: 3 }, () => {
  for (const [fault, file, code, replacement, scenario, complaint] of FAULTS) {
    test(fault, async (context) => {
      // Beside the library, to find its dependencies.
      const copy = await mkdtemp(join(LIBRARY, "planted-"));
      context.after(() => rm(copy, { recursive: true }));
      await cp(join(LIBRARY, "dist"), copy, { recursive: true });
      const path = join(copy, `${file}.js`);
      const parts = (await readFile(path, "utf8")).split(code);
      assert.equal(parts.length, 2, `${file}.js should have this once: ${code}`);
      await writeFile(path, parts.join(replacement));

      const run = () => Stage.run(scenarios[scenario], nodeLibrary(join(copy, "node.js")));
      await assert.rejects(waitLimitMs.run(WAIT_LIMIT_MS, run), complaint);
    });
  }
});

// Redis, two replicas for the library, and a third that the suite uses as a backend and never disturbs.

import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { AnalysisService, ArbiterService, GameService, OperatorService, ResultService } from "meydan-client";
import { until } from "./wait.js";

export const TARGET = join(import.meta.dirname, "../../target/debug");
const MEYDAN = join(TARGET, "meydan");
const run = promisify(execFile);

const COPY_KEYS = `for _, key in ipairs(redis.call('KEYS', 'meydan:*:' .. ARGV[1])) do redis.call('COPY', key, 'saved:' .. key) end`;
const RESTORE_KEYS = `for _, key in ipairs(redis.call('KEYS', 'meydan:*:' .. ARGV[1])) do
  redis.call('DEL', key)
  redis.call('COPY', 'saved:' .. key, key)
end`;

export class Fleet {
  /** A replica's `port` is unset while it is down. */
  replicas = [{}, {}];
  #children = [];
  #session;
  #transport;

  async start(flags = []) {
    this.folder = await mkdtemp(join(tmpdir(), "meydan-"));
    this.socket = join(this.folder, "redis.sock");
    this.secret = join(this.folder, "secret");
    await writeFile(this.secret, randomBytes(32).toString("hex"));
    await this.#launch("redis-server", ["--port", "0", "--unixsocket", this.socket, "--appendonly", "yes", "--dir", this.folder], /ready to accept/i);
    this.flags = flags;
    this.backendToken = await this.token("--backend");
    const [{ port }] = await Promise.all([this.#serve([]), this.startReplica(0), this.startReplica(1)]);
    const baseUrl = `http://127.0.0.1:${port}`;
    const asBackend = (next) => (request) => {
      if (!request.header.has("authorization")) request.header.set("authorization", `Bearer ${this.backendToken}`);
      return next(request);
    };
    this.#session = new Http2SessionManager(baseUrl);
    this.#transport = createGrpcTransport({ baseUrl, sessionManager: this.#session, interceptors: [asBackend] });
  }

  async startReplica(index) {
    this.replicas[index] = await this.#serve(this.flags);
  }

  async stopReplica(index, signal) {
    const { child } = this.replicas[index];
    this.replicas[index] = {};
    child.kill(signal);
    await once(child, "exit");
  }

  clientOf(service) {
    return createClient(service, this.#transport);
  }

  get games() {
    return this.clientOf(GameService);
  }

  get arbiter() {
    return this.clientOf(ArbiterService);
  }

  get operator() {
    return this.clientOf(OperatorService);
  }

  get analysis() {
    return this.clientOf(AnalysisService);
  }

  get results() {
    return this.clientOf(ResultService);
  }

  async token(...flags) {
    return (await run(MEYDAN, ["token", "--jwt-secret-file", this.secret, ...flags])).stdout.trim();
  }

  /** Gives a function that takes the game back to now, as a failover to a lagging Redis would. */
  async save(gameId) {
    const evaluate = (script) => run("redis-cli", ["-e", "-s", this.socket, "eval", script, "0", gameId]);
    await evaluate(COPY_KEYS);
    return () => evaluate(RESTORE_KEYS);
  }

  async stop() {
    this.#session?.abort();
    for (const child of this.#children) child.kill("SIGKILL");
    if (this.folder) await rm(this.folder, { recursive: true, force: true });
  }

  async #serve(flags) {
    const shared = ["--redis-url", `redis+unix://${this.socket}`, "--jwt-secret-file", this.secret];
    const usual = ["--listen", "127.0.0.1:0", "--bot-delay", "0s", "--cors-origin", "*"];
    if (!flags.includes("--heartbeat")) usual.push("--heartbeat", "200ms");
    const { child, match } = await this.#launch(MEYDAN, ["serve", ...shared, ...usual, ...flags], /listening.*127\.0\.0\.1:(\d+)/);
    return { child, port: Number(match[1]) };
  }

  async #launch(program, flags, readiness) {
    const child = spawn(program, flags);
    this.#children.push(child);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    await once(child, "spawn");
    const match = await until(`${program} is ready`, () => {
      if (child.exitCode !== null) throw new Error(`${program} exited: ${output}`);
      return output.match(readiness);
    });
    return { child, match };
  }
}

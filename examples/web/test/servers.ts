import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer as createTcpServer } from "node:net";
import { tmpdir } from "node:os";
import { createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { createServer } from "vite";
import { GameService } from "../src/generated/meydan/v1/game_service_pb";

const MEYDAN = process.env.MEYDAN ?? "../../target/debug/meydan";

async function freePort() {
  const probe = createTcpServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

function started(child: ChildProcess, text: string) {
  return new Promise<ChildProcess>((resolve, reject) => {
    for (const output of [child.stdout, child.stderr]) output?.on("data", (chunk) => String(chunk).includes(text) && resolve(child));
    child.on("error", reject).on("exit", () => reject(new Error(`${child.spawnfile} exited`)));
  });
}

export function meydan(...flags: string[]) {
  return execFileSync(MEYDAN, flags).toString().trim();
}

/** Redis, a replica and the page, all on loopback. */
export async function startServers() {
  const redisPort = String(await freePort());
  const redis = await started(spawn("redis-server", ["--bind", "127.0.0.1", "--port", redisPort, "--save", ""], { cwd: tmpdir() }), "Ready");
  const address = `127.0.0.1:${await freePort()}`;
  process.env.VITE_MEYDAN_URL = `http://${address}`;
  const vite = await (await createServer({ logLevel: "error", server: { host: "127.0.0.1", port: await freePort() } })).listen();
  const url = vite.resolvedUrls!.local[0];

  let replica: ChildProcess;
  const startReplica = async (...flags: string[]) => {
    const usual = ["--listen", address, "--redis-url", `redis://127.0.0.1:${redisPort}`, "--cors-origin", url, "--bot-delay", "50ms"];
    replica = await started(spawn(MEYDAN, ["serve", ...usual, ...flags]), "listening");
  };
  const killReplica = async () => void (replica.kill("SIGKILL") && (await once(replica, "exit")));
  await startReplica();
  const games = createClient(GameService, createGrpcWebTransport({ baseUrl: `http://${address}` }));
  const stop = () => Promise.all([killReplica(), redis.kill("SIGKILL"), vite.close()]);
  return { url, games, startReplica, killReplica, stop };
}

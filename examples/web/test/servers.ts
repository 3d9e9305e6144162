import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "meydan-client/node";
import { build, preview } from "vite";

const MEYDAN = process.env.MEYDAN ?? "../../target/debug/meydan";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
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

/** Redis, the built page, a replica for it and another for the tests' own calls, all on loopback. */
export async function startServers() {
  const folder = mkdtempSync(join(tmpdir(), "meydan-web-"));
  const redisPort = String(await freePort());
  const redis = await started(spawn("redis-server", ["--bind", "127.0.0.1", "--port", redisPort, "--appendonly", "yes"], { cwd: folder }), "Ready");
  const [pageAddress, backendAddress] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];

  process.env.VITE_MEYDAN_URL = `http://${pageAddress}`;
  const config = { logLevel: "error", build: { outDir: join(folder, "page") }, preview: { host: "127.0.0.1", port: await freePort() } } as const;
  await build(config);
  const site = await preview(config);
  const url = site.resolvedUrls!.local[0];

  const usual = ["serve", "--redis-url", `redis://127.0.0.1:${redisPort}`, "--cors-origin", url, "--bot-delay", "20ms"];
  const serve = (address: string, flags: string[] = []) => started(spawn(MEYDAN, [...usual, "--listen", address, ...flags]), "listening");
  const other = await serve(backendAddress);
  let replica = await serve(pageAddress);
  const killReplica = async () => void (replica.kill("SIGKILL") && (await once(replica, "exit")));
  const backend = connect(`http://${backendAddress}`);
  return {
    url,
    socketUrl: `ws://${pageAddress}`,
    backend,
    killReplica,
    startReplica: async (...flags: string[]) => void (replica = await serve(pageAddress, flags)),
    forgetGames: () => execFileSync("redis-cli", ["-p", redisPort, "FLUSHALL"]),
    async stop() {
      backend.close();
      await Promise.all([killReplica(), other.kill("SIGKILL"), redis.kill("SIGKILL"), site.close()]);
      rmSync(folder, { recursive: true });
    },
  };
}

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "meydan-client/node";
import { openDatabase } from "../../club/dist/database.js";
import { Members } from "../../club/dist/members.js";

const MEYDAN = process.env.MEYDAN ?? "../../target/debug/meydan";

/** They are held all at once, so that no two are the same. */
async function freePorts(count: number) {
  const probes = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(probes.map((probe) => once(probe, "listening")));
  const ports = probes.map((probe) => String((probe.address() as AddressInfo).port));
  await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  return ports;
}

function start(program: string, flags: string[], ready: string) {
  const child = spawn(program, flags);
  let said = "";
  return new Promise<ChildProcess>((resolve, reject) => {
    for (const output of [child.stdout, child.stderr]) output.on("data", (chunk) => (said = said.slice(-2000) + chunk).includes(ready) && resolve(child));
    child.on("error", reject).on("close", () => reject(new Error(`${program} exited: ${said}`)));
  });
}

async function kill(child: ChildProcess | undefined) {
  if (child?.kill("SIGKILL")) await once(child, "exit");
}

export function meydan(...flags: string[]) {
  return execFileSync(MEYDAN, flags).toString().trim();
}

/**
 * The club, with the built page, and Meydan, all on loopback and with a key. On Redis the page has one replica,
 * and the club and the tests' own calls another. On a file, there is one server.
 */
export async function startServers(store: "redis" | "file") {
  const folder = mkdtempSync(join(tmpdir(), "meydan-web-"));
  const key = ["--jwt-secret-file", join(folder, "key")];
  writeFileSync(key[1], `${"k".repeat(32)}\n`);
  const [redisPort, clubPort, pagePort, backendPort] = await freePorts(4);
  const pageAddress = `127.0.0.1:${pagePort}`;
  const backendAddress = store === "redis" ? `127.0.0.1:${backendPort}` : pageAddress;
  const url = `http://127.0.0.1:${clubPort}/`;

  const storeFlags = store === "redis" ? ["--redis-url", `redis://127.0.0.1:${redisPort}`] : ["--data-file", join(folder, "meydan.db")];
  const serve = (address: string, auth = key) => start(MEYDAN, ["serve", ...storeFlags, ...auth, "--cors-origin", url, "--bot-delay", "20ms", "--listen", address], "listening");
  const database = join(folder, "club.db");
  const clubFlags = [...key, "--database", database, "--port", clubPort, "--meydan-url", `http://${backendAddress}`, "--public-meydan-url", `http://${pageAddress}`];
  const serveClub = () => start(process.execPath, ["../club/dist/main.js", ...clubFlags], "listening");

  const redis = store === "redis" ? await start("redis-server", ["--bind", "127.0.0.1", "--port", redisPort, "--dir", folder, "--appendonly", "yes"], "Ready") : undefined;
  const other = redis && (await serve(backendAddress));
  let replica = await serve(pageAddress);
  let club = await serveClub();
  const backendToken = meydan("token", ...key, "--backend", "--ttl", "2h");
  const backend = connect(`http://${backendAddress}`, { token: backendToken });
  return {
    url,
    meydanUrl: `http://${pageAddress}`,
    folder,
    backend,
    backendToken,
    killReplica: () => kill(replica),
    startReplica: async (auth?: string[]) => void (replica = await serve(pageAddress, auth)),
    /** The club's calls to Meydan get no answer until `work` is done. */
    async holdClubCalls(work: () => Promise<unknown>) {
      const held = other ?? replica;
      held.kill("SIGSTOP");
      await work().finally(() => held.kill("SIGCONT"));
    },
    killClub: () => kill(club),
    startClub: async () => void (club = await serveClub()),
    /** The club's subscription goes too, which stops the club. */
    async forgetGames() {
      await kill(club);
      execFileSync("redis-cli", ["-p", redisPort, "FLUSHALL"]);
      club = await serveClub();
    },
    changeClubData(sql: string) {
      openDatabase(database).exec(sql).close();
    },
    /** The secret of a new device, for a member whose id is their name. */
    enrol(name: string) {
      const opened = openDatabase(database);
      opened.prepare("INSERT OR IGNORE INTO members VALUES (?, ?)").run(name, name);
      const secret = new Members(opened).addDevice(name);
      opened.close();
      return secret;
    },
    async stop() {
      backend.close();
      await Promise.all([club, replica, other, redis].map(kill));
      rmSync(folder, { recursive: true });
    },
  };
}

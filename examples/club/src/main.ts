// A club's backend. docs/club.md has its flags.

import { once } from "node:events";
import { accessSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { connect, MeydanError } from "meydan-client/node";
import { Allowance } from "./allowance.js";
import { openDatabase } from "./database.js";
import { appOf } from "./http.js";
import { Invitations } from "./invitations.js";
import { Members } from "./members.js";
import { Pairing } from "./pairing.js";
import { Ratings } from "./ratings.js";
import { Tokens } from "./tokens.js";

const SWEEP_MS = 60_000;
/** A visitor is waiting for each of the club's calls. */
const PATIENCE = { callTimeoutMs: 5000, patienceMs: 5000 };

const FLAGS = {
  "jwt-secret-file": { type: "string" },
  database: { type: "string", default: "club.db" },
  host: { type: "string", default: "127.0.0.1" },
  port: { type: "string", default: "5173" },
  "meydan-url": { type: "string", default: "http://127.0.0.1:50051" },
  "public-meydan-url": { type: "string" },
  page: { type: "string", default: fileURLToPath(new URL("../../web/dist", import.meta.url)) },
} as const;

async function main(): Promise<void> {
  const flags = parseArgs({ options: FLAGS }).values;
  if (!flags["jwt-secret-file"]) throw new Error("--jwt-secret-file is required, and names the same file as Meydan's");
  const tokens = new Tokens(flags["jwt-secret-file"]);
  const meydan = connect(flags["meydan-url"], { token: () => tokens.forClub(), ...PATIENCE });
  const page = { folder: flags.page, meydanUrl: new URL(flags["public-meydan-url"] ?? flags["meydan-url"]) };
  accessSync(join(page.folder, "index.html"));

  const database = openDatabase(flags.database);
  const members = new Members(database);
  const allowance = new Allowance(database, meydan);
  const invitations = new Invitations(database, meydan, members, allowance);
  const ratings = new Ratings(database);
  const sweep = (): void => [allowance, invitations].forEach((part) => part.sweep());
  sweep();
  setInterval(sweep, SWEEP_MS);

  const app = appOf({ meydan, tokens, members, allowance, invitations, pairing: new Pairing(meydan, allowance), ratings }, page);
  const server = app.listen(Number(flags.port), flags.host);
  await once(server, "listening");
  console.log(`The club is listening on http://${flags.host}:${(server.address() as AddressInfo).port}`);
  // It outlasts any outage, and ends only with a failure such as a wrong key.
  await meydan.consumeResults("club", (result) => ratings.record(result));
}

main().catch((error: Error) => {
  const isWrongKey = error instanceof MeydanError && error.reason === "BAD_TOKEN";
  console.error(`The club has stopped: ${isWrongKey ? "Meydan refuses its key. Give both the same --jwt-secret-file." : error.message}`);
  console.error(`Its flags, which docs/club.md explains, are --${Object.keys(FLAGS).join(", --")}.`);
  process.exit(1);
});

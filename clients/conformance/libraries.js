// How to start each library's driver.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { TARGET } from "./fleet.js";
import { until } from "./wait.js";

const DRIVERS = join(import.meta.dirname, "drivers");
const KOTLIN = join(import.meta.dirname, "../kotlin/target");
const BUILT = join(TARGET, "../clients");
const HEADLESS = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update"];

export const LIBRARIES = [
  { name: "Rust", hasBackend: true, launch: (receive) => overPipes(receive, join(TARGET, "examples/conformance-driver")) },
  nodeLibrary("meydan-client/node"),
  { name: "Chromium", hasBackend: true, isWeb: true, hasWebSockets: true, launch: inChromium },
  { name: "Kotlin", launch: (receive) => overPipes(receive, "java", ...javaFlags(), "DriverKt") },
  { name: "Dart", hasWebSockets: true, launch: (receive) => overPipes(receive, join(BUILT, "dart-driver")) },
  { name: "C#", hasWebSockets: true, launch: (receive) => overPipes(receive, "dotnet", join(BUILT, "bin/Driver/debug/Driver.dll")) },
];

export function nodeLibrary(module) {
  return { name: "Node", hasBackend: true, launch: (receive) => overPipes(receive, process.execPath, join(DRIVERS, "node.js"), module) };
}

function javaFlags() {
  const classPath = [join(KOTLIN, "classes"), join(KOTLIN, "test-classes"), readFileSync(join(KOTLIN, "classpath.txt"), "utf8")];
  return ["-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp", classPath.join(delimiter)];
}

async function overPipes(receive, program, ...flags) {
  const child = spawn(program, flags, { stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  child.stdin.on("error", () => {});
  createInterface(child.stdout).on("line", (line) => receive(JSON.parse(line)));
  return {
    child,
    send: (command) => child.stdin.write(`${JSON.stringify(command)}\n`),
    signal: (signal) => child.kill(signal),
    stop: () => child.kill("SIGKILL"),
  };
}

let bundle;

/** The page gets its commands as server-sent events, and posts its messages. */
async function inChromium(receive) {
  bundle ??= buildSync({ entryPoints: [join(DRIVERS, "page.js")], bundle: true, write: false }).outputFiles[0].text;
  let commands;
  const server = createServer((request, response) => {
    if (request.url === "/commands") commands = response.writeHead(200, { "content-type": "text/event-stream" });
    else if (request.url === "/messages") json(request).then((messages) => messages.forEach(receive), () => {}).then(() => response.end());
    else response.setHeader("content-type", "text/html; charset=utf-8").end(`<script>${bundle}</script>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const profile = await mkdtemp(join(tmpdir(), "meydan-"));
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const flags = [...HEADLESS, ...asRoot, `--user-data-dir=${profile}`, `http://127.0.0.1:${server.address().port}`];
  // In a group of its own, so that a signal reaches all of its processes.
  const child = spawn(process.env.CHROMIUM ?? "chromium", flags, { stdio: "ignore", detached: true });
  await once(child, "spawn");
  const signal = (name) => process.kill(-child.pid, name);
  const stop = async () => {
    signal("SIGKILL");
    server.close().closeAllConnections();
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  await until("the page has loaded", () => commands).catch((error) => stop().then(() => Promise.reject(error)));
  return { send: (command) => commands.write(`data: ${JSON.stringify(command)}\n\n`), signal, stop };
}

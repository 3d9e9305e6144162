// Writes the messages of the Dart and C# libraries from the protos. They are committed, since neither
// Flutter nor Unity builds a package before it uses one.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { csharp } from "./csharp.js";
import { dart } from "./dart.js";
import { playersTypes } from "./types.js";

const CLIENTS = join(import.meta.dirname, "..");

/** Unity skips whatever lacks a .meta file in a package from git. It does not look in a folder that ends in `~`. */
function writeMetaFiles(root, folder = "") {
  const names = readdirSync(join(root, folder)).filter((name) => !/^\.|~$/.test(name));
  for (const name of names.filter((name) => name.endsWith(".meta"))) rmSync(join(root, folder, name));
  for (const name of names.filter((name) => !name.endsWith(".meta"))) {
    const path = `${folder}/${name}`;
    const isFolder = statSync(join(root, path)).isDirectory();
    const guid = createHash("md5").update(`meydan${path}`).digest("hex");
    writeFileSync(join(root, `${path}.meta`), `fileFormatVersion: 2\nguid: ${guid}\n${isFolder ? "folderAsset: yes\n" : ""}`);
    if (isFolder) writeMetaFiles(root, path);
  }
}

const types = playersTypes(execFileSync(join(CLIENTS, "node_modules/.bin/buf"), ["build", "../proto", "-o", "-"], { cwd: CLIENTS }));
writeFileSync(join(CLIENTS, "dart/lib/src/messages.g.dart"), dart(types));
writeFileSync(join(CLIENTS, "unity/Runtime/Messages.g.cs"), csharp(types));
writeMetaFiles(join(CLIENTS, "unity"));

// What both languages need to know of the contract.

import { createFileRegistry, fromBinary, ScalarType } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { getComments } from "@bufbuild/protoplugin";

const FOR_BACKENDS = ["CreateGame", "ErasePlayer", "Analyze"];
const SCALARS = { UINT32: "integer", FIXED32: "integer", DOUBLE: "double", BOOL: "boolean", STRING: "string", BYTES: "bytes" };
const WELL_KNOWN = { "google.protobuf.Duration": "duration", "google.protobuf.Timestamp": "time" };

export const HEADING = "Generated from the protos by clients/generator/main.js. Do not edit.";

/** The messages and enums of a player's RPCs. */
export function playersTypes(descriptorSet) {
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, descriptorSet));
  const methods = ["GameService", "AnalysisService"].flatMap((name) => registry.getService(`meydan.v1.${name}`).methods);
  const types = new Set(methods.filter(({ name }) => !FOR_BACKENDS.includes(name)).flatMap(({ input, output }) => [input, output]));
  // A set's loop goes on to what is added meanwhile.
  for (const { fields = [] } of types) {
    for (const field of fields.filter((field) => !plainKind(field))) types.add(field.message ?? field.enum);
  }
  return [...types].toSorted((one, other) => (one.name < other.name ? -1 : 1));
}

/** Of a field's value or items. Undefined for the contract's own messages and enums. */
export function plainKind(field) {
  if (field.fieldKind === "map" && field.mapKey !== ScalarType.STRING) throw new Error(`${field} needs a new kind of key`);
  if (field.scalar === undefined) return WELL_KNOWN[field.message?.typeName];
  const kind = SCALARS[ScalarType[field.scalar]];
  if (!kind) throw new Error(`${field} needs a new kind of scalar`);
  return kind;
}

/** Whether it can be unset, as against empty or zero. */
export const isNullable = (field) => field.fieldKind === "message" || field.oneof !== undefined || field.proto.proto3Optional;

export function commentOf(described) {
  const text = getComments(described).leading?.trimEnd();
  return text ? text.split("\n").map((line) => line.replace(/^ /, "")) : [];
}

export const pascalCase = (name) => name.toLowerCase().replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());

/** Joins nested lists of lines, each indented under the one that holds it. */
export function indented(lines, indent, depth = 0) {
  const one = (line) => (Array.isArray(line) ? indented(line, indent, depth + 1) : `${line && indent.repeat(depth)}${line}\n`);
  return lines.map(one).join("");
}

import { commentOf, HEADING, indented, isNullable, pascalCase, plainKind } from "./types.js";

/** Each kind's type and default. `Json.cs` has its `Read` and `Write`. */
const PLAIN = {
  integer: ["uint", "0"],
  double: ["double", "0"],
  boolean: ["bool", "false"],
  string: ["string", '""'],
  bytes: ["byte[]", "Array.Empty<byte>()"],
  duration: ["TimeSpan"],
  time: ["DateTimeOffset"],
};

function docs(described) {
  const lines = commentOf(described).map((line) => `/// ${line.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}`.trimEnd());
  return lines.length === 0 ? [] : ["/// <summary>", ...lines, "/// </summary>"];
}

/** One value of a field, or one of its items. Types are named in full, since a property may have a type's name. */
function itemOf(field) {
  const kind = plainKind(field);
  if (kind) return { type: PLAIN[kind][0], empty: PLAIN[kind][1], read: `Json.Read${pascalCase(kind)}`, write: (value) => `Json.Write(${value})` };
  if (field.enum) {
    const type = `V1.${field.enum.name}`;
    return { type, empty: `${type}.Unspecified`, read: `Enums.Read${field.enum.name}`, write: (value) => `Enums.Write(${value})` };
  }
  const type = `V1.${field.message.name}`;
  return { type, read: `${type}.FromJson`, write: (value) => `${value}.ToJson()` };
}

function shapeOf(field) {
  const [name, key, given] = [pascalCase(field.name), `json["${field.jsonName}"]`, `given${field.number}`];
  const { type, empty, read, write } = itemOf(field);
  const shape = (type, initial, read, isSet, written) => ({
    declaration: [...docs(field), `public ${type} ${name} { get; set; }${initial ? ` = ${initial};` : ""}`],
    read: `if (${key} is { Type: not JTokenType.Null } ${given}) message.${name} = ${read};`,
    write: `if (${isSet}) ${key} = ${written};`,
  });
  if (field.fieldKind === "list") {
    return shape(`List<${type}>`, "new()", `Json.ReadList(${given}, ${read})`, `${name}.Count > 0`, `Json.WriteList(${name}, item => ${write("item")})`);
  }
  if (field.fieldKind === "map") {
    return shape(`Dictionary<string, ${type}>`, "new()", `Json.ReadMap(${given}, ${read})`, `${name}.Count > 0`, `Json.WriteMap(${name}, item => ${write("item")})`);
  }
  if (isNullable(field)) return shape(`${type}?`, undefined, `${read}(${given})`, `${name} is { } ${given}`, write(given));
  return shape(type, empty, `${read}(${given})`, type === "byte[]" ? `${name}.Length > 0` : `${name} != ${empty}`, write(name));
}

function oneofCase(oneof) {
  const [type, names] = [`${pascalCase(oneof.name)}OneofCase`, oneof.fields.map(({ name }) => pascalCase(name))];
  return [
    `public enum ${type} { None, ${names.join(", ")} }`, "",
    `public ${type} ${pascalCase(oneof.name)}Case =>`, [...names.map((name) => `${name} != null ? ${type}.${name} :`), `${type}.None;`], "",
  ];
}

function message(described) {
  const [{ name }, fields] = [described, described.fields.map(shapeOf)];
  return [
    ...docs(described), `public sealed class ${name} : IMessage`, "{",
    [
      ...fields.flatMap(({ declaration }) => [...declaration, ""]),
      ...described.oneofs.flatMap(oneofCase),
      `public static ${name} FromJson(JToken json)`, "{", [`var message = new ${name}();`, ...fields.map(({ read }) => read), "return message;"], "}", "",
      "public JObject ToJson()", "{", ["var json = new JObject();", ...fields.map(({ write }) => write), "return json;"], "}",
    ],
    "}", "",
  ];
}

function enumeration(described) {
  const values = described.values.flatMap((value) => [...docs(value), `${pascalCase(value.localName)} = ${value.number},`]);
  return [...docs(described), `public enum ${described.name}`, "{", values, "}", ""];
}

function enumInJson({ name, values }) {
  const pairs = values.map((value) => [`"${value.name}"`, `${name}.${pascalCase(value.localName)}`]);
  return [
    "", `public static ${name} Read${name}(JToken json) => (string?)json switch`,
    "{", [...pairs.map(([text, value]) => `${text} => ${value},`), `_ => ${name}.Unspecified,`], "};",
    "", `public static JToken Write(${name} value) => value switch`,
    "{", [...pairs.map(([text, value]) => `${value} => ${text},`), "_ => (int)value,"], "};",
  ];
}

export function csharp(types) {
  const usings = ["System", "System.Collections.Generic", "Newtonsoft.Json.Linq"].map((name) => `using ${name};`);
  const body = [
    ...types.flatMap((type) => (type.kind === "enum" ? enumeration(type) : message(type))),
    "/// <summary>A value that a newer server has added reads as Unspecified.</summary>",
    "internal static class Enums", "{", types.filter(({ kind }) => kind === "enum").flatMap(enumInJson).slice(1), "}",
  ];
  return indented([`// ${HEADING}`, "#nullable enable", ...usings, "", "namespace Meydan.V1", "{", body, "}"], "    ");
}

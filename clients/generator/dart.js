import { commentOf, HEADING, indented, isNullable, pascalCase, plainKind } from "./types.js";

/** Each kind's type and default. `json.dart` has its `read` and `write`. */
const PLAIN = {
  integer: ["int", "0"],
  double: ["double", "0"],
  boolean: ["bool", "false"],
  string: ["String", "''"],
  bytes: ["List<int>", "const []"],
  duration: ["Duration"],
  time: ["DateTime"],
};
const KEYWORDS = ["void"];

const docs = (described) => commentOf(described).map((line) => `/// ${line}`.trimEnd());

function nameOf({ kind, localName }) {
  const name = kind === "enum_value" ? pascalCase(localName).replace(/^./, (first) => first.toLowerCase()) : localName;
  return KEYWORDS.includes(name) ? `${name}_` : name;
}

/** One value of a field, or one of its items. */
function itemOf(field) {
  const kind = plainKind(field);
  if (kind) {
    const [type, empty] = PLAIN[kind];
    const isAsIs = !["bytes", "duration", "time"].includes(kind);
    return { type, empty, read: `read${pascalCase(kind)}`, write: (value) => (isAsIs ? value : `write${pascalCase(kind)}(${value})`) };
  }
  const { name } = field.message ?? field.enum;
  return { type: name, empty: `${name}.unspecified`, read: `${name}.fromJson`, write: (value) => `${value}.toJson()` };
}

function shapeOf(field) {
  const [name, key] = [nameOf(field), `'${field.jsonName}'`];
  const { type, empty, read, write } = itemOf(field);
  const shape = (type, empty, read, isSet, written) => ({ name, type, empty, read, write: `if (${isSet}) ${key}: ${written},`, docs: docs(field) });
  if (field.fieldKind === "list") {
    return shape(`List<${type}>`, "const []", `readList(json[${key}], ${read})`, `${name}.isNotEmpty`, `[for (final item in ${name}) ${write("item")}]`);
  }
  if (field.fieldKind === "map") {
    const written = `${name}.map((key, item) => MapEntry(key, ${write("item")}))`;
    return shape(`Map<String, ${type}>`, "const {}", `readMap(json[${key}], ${read})`, `${name}.isNotEmpty`, written);
  }
  const optional = `readOptional(json[${key}], ${read})`;
  if (isNullable(field)) return shape(`${type}?`, undefined, optional, `${name} case final value?`, write("value"));
  return shape(type, empty, `${optional} ?? ${empty}`, empty === "const []" ? `${name}.isNotEmpty` : `${name} != ${empty}`, write(name));
}

function message(described) {
  const [{ name }, fields] = [described, described.fields.map(shapeOf)];
  const parameters = fields.map(({ name, empty }) => (empty ? `this.${name} = ${empty},` : `this.${name},`));
  const constructors = fields.length === 0
    ? [`const ${name}();`, "", `factory ${name}.fromJson(Object? _) => const ${name}();`]
    : [
      `const ${name}({`, parameters, "});", "",
      `factory ${name}.fromJson(Object? source) {`,
      ["final json = readObject(source);", `return ${name}(`, fields.map(({ name, read }) => `${name}: ${read},`), ");"],
      "}",
    ];
  const caseOf = (oneof) => `${name}${pascalCase(oneof.name)}Case`;
  const cases = described.oneofs.flatMap((oneof) => [
    "", `${caseOf(oneof)} get ${oneof.localName}Case {`,
    [...oneof.fields.map(nameOf).map((field) => `if (${field} != null) return ${caseOf(oneof)}.${field};`), `return ${caseOf(oneof)}.none;`],
    "}",
  ]);
  return [
    ...docs(described), `final class ${name} implements ProtoMessage {`,
    [
      ...constructors,
      ...fields.flatMap(({ docs, type, name }) => ["", ...docs, `final ${type} ${name};`]),
      ...cases,
      "", "@override", "Map<String, Object?> toJson() => {", fields.map(({ write }) => write), "};",
    ],
    "}",
    ...described.oneofs.flatMap((oneof) => ["", `enum ${caseOf(oneof)} { none, ${oneof.fields.map(nameOf).join(", ")} }`]),
  ];
}

function enumeration(described) {
  const { name, values } = described;
  return [
    ...docs(described), `enum ${name} {`,
    [
      ...values.flatMap((value) => [...docs(value), `${nameOf(value)}('${value.name}')${value === values.at(-1) ? ";" : ","}`]),
      "", `const ${name}(this._name);`,
      "", "/// A value that a newer server has added reads as [unspecified].",
      `factory ${name}.fromJson(Object? json) => values.firstWhere((value) => value._name == json, orElse: () => unspecified);`,
      "", "final String _name;",
      "", "String toJson() => _name;",
    ],
    "}",
  ];
}

export function dart(types) {
  const body = types.flatMap((type) => ["", ...(type.kind === "enum" ? enumeration(type) : message(type))]);
  return indented([`// ${HEADING}`, "// dart format off", "", "import 'json.dart';", ...body], "  ");
}

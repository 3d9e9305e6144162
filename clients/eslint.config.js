import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const EMSCRIPTEN = ["LibraryManager", "UTF8ToString", "_malloc", "autoAddDeps", "lengthBytesUTF8", "mergeInto", "meydan", "stringToUTF8"];

export default [
  { ignores: ["**/generated", "**/dist", "**/target"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ["**/*.jslib"],
    languageOptions: { globals: Object.fromEntries(EMSCRIPTEN.map((name) => [name, "readonly"])) },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { caughtErrors: "none" }] },
  },
];

import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["**/target", "editors/vscode/dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["src/trace/page/*.js", "playground/page/*.js"],
    languageOptions: { globals: { ...globals.browser, LARGE_CHEESE: "readonly", WASM_FILE: "readonly", WORKER_FILE: "readonly" } },
    rules: { "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Users' text must stay text." }))] },
  },
  { files: ["editors/vscode/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["playground/*.mjs", "tests/wasm/*.mjs"], languageOptions: { globals: globals.node } },
  // Parts of the browser tests run in the page.
  { files: ["tests/page/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

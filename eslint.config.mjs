import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target", "editors/vscode/dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    // These are joined into one script, so each declares what it takes from the others and what it gives them.
    files: ["src/trace/page/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Users' text must stay text." })),
      ],
    },
  },
  { files: ["src/trace/page/page.js"], languageOptions: { sourceType: "module" } },
  { files: ["editors/vscode/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["tests/wasm/*.mjs"], languageOptions: { globals: globals.node } },
  // Parts of the browser test run in the page.
  { files: ["tests/page/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

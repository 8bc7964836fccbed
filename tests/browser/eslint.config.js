import js from "@eslint/js";
import globals from "globals";

// ESLint runs from the repository's root, to which these patterns are relative.
export default [
  { ignores: ["build/", "build-*/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["lib/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Build nodes with h(), so that users' text stays text.",
        })),
      ],
    },
  },
  { files: ["tests/**/*.{js,mjs,cjs}"], languageOptions: { globals: globals.node } },
  // These also hold functions that run in the page.
  { files: ["tests/browser/*.js"], languageOptions: { globals: globals.browser } },
];

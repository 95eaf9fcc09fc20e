import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["static/lib"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "max-len": ["error", 140] } },
  { files: ["static/**"], languageOptions: { globals: globals.browser } },
  { files: ["static/js/definitions.js"], rules: { "max-len": "off" } }, // generated, with a line for each key's help
  { files: ["browser/**", "libraries.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

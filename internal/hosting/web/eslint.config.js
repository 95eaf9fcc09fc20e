import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "max-len": ["error", 140] } },
  { files: ["static/**"], languageOptions: { globals: globals.browser } },
  { files: ["static/js/definitions.js"], rules: { "max-len": "off" } }, // generated, with a line for each key's help
  { files: ["browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

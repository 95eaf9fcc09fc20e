// Checks that static/lib holds the pinned packages' files unchanged, or with --copy puts them there.
// The folder is not called vendor, since Go leaves those out of a published module.
import { copyFileSync, readFileSync } from "node:fs";

const ORIGINALS = {
  "static/lib/uplot/uPlot.esm.js": "node_modules/uplot/dist/uPlot.esm.js",
  "static/lib/uplot/uPlot.min.css": "node_modules/uplot/dist/uPlot.min.css",
  "static/lib/uplot/LICENSE.txt": "node_modules/uplot/LICENSE",
};

for (const [copy, original] of Object.entries(ORIGINALS)) {
  if (process.argv.includes("--copy")) copyFileSync(original, copy);
  if (readFileSync(copy).equals(readFileSync(original))) continue;
  console.error(`${copy} differs from ${original}; run "npm ci" and then "node libraries.js --copy"`);
  process.exitCode = 1;
}

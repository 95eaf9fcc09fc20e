// The pack that the terminal's tests drive too.
import { readFileSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const PACKS = fileURLToPath(new URL("../../../ui/testdata", import.meta.url));

/** The options of a site that serves it, with some files added. */
export function market(files = {}, ...args) {
  for (const folder of ["market", "market/scripts"]) {
    for (const entry of readdirSync(join(PACKS, folder), { withFileTypes: true })) {
      const path = join(PACKS, folder, entry.name);
      if (entry.isFile()) files[relative(PACKS, path)] = readFileSync(path, "utf8");
    }
  }
  return { files, args: ["--pack", "market", ...args] };
}

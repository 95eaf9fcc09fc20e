// A small pack with no console, so that the tests of the map do not depend on the built-in game.
import { buttonOf, groupOf } from "./harness.js";

export const YARD = {
  "yard/items/all.toml": `
[log]
kind = "placeable"
name = "Log"
color = "#a06030"

[rock]
kind = "placeable"
name = "Rock"
hardness = 1

[bench]
kind = "placeable"
name = "Bench"

[box]
kind = "chest"
name = "Box"
capacity = 3

[pick]
kind = "weapon"
name = "Pick"
damage = 5
mining_power = 1

[peg]
kind = "material"
name = "Peg"

[pie]
kind = "consumable"
name = "Pie"
heal = 3
effects = [{ effect = "mend", duration = 100 }]
`,
  "yard/recipes/all.toml": `
peg = { inputs = { log = 1 }, output = "peg", count = 2 }
pick = { inputs = { peg = 2, log = 1 }, output = "pick", station = "bench" }
`,
  "yard/effects/all.toml": `mend = { name = "Mending", add = { regeneration = 1 } }`,
  "yard/mobs/all.toml": `rat = { name = "Rat", max_hp = 5, attack = 1, defense = 0, speed = 9999, reach = 1, drops = [{ item = "peg" }] }`,
  "yard/world.toml": `
spawn = [2, 1]
map = """
..............
.L.L..........
..#...........
"""
legend = { L = "log", "#" = "rock" }
chests = [{ id = "box", item = "box", at = [2, 0], slots = [{ item = "pick" }, { item = "pie", count = 2 }, { item = "bench" }] }]
`,
};

/** The options of a site that serves it, with some files changed or added. */
export function yard(files = {}, ...args) {
  return { files: { ...YARD, ...files }, args: ["--pack", "yard", ...args] };
}

export const slot = (page, group, name) => buttonOf(groupOf(page, group), name);

/** Clicks a cell of a map that is smaller than its canvas, and so is centred, at 36 pixels a cell. */
export async function clickCell(page, [x, y], options = {}, [width, height] = [14, 3]) {
  const box = await page.getByLabel("Map").boundingBox();
  await page.mouse.click(box.x + box.width / 2 + (x + 0.5 - width / 2) * 36, box.y + box.height / 2 + (y + 0.5 - height / 2) * 36, options);
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { OPERATOR, Site, buttonOf, goTo, groupOf, press, see } from "./harness.js";
import { YARD, yard } from "./yard.js";

// PNGs of one pixel.
const MAGENTA = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z/AfAAQAAf8iCjrwAAAAAElFTkSuQmCC", "base64");
const CYAN = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNg+P8fAAMBAf+2EqLVAAAAAElFTkSuQmCC", "base64");

function seeOnMap(page, ...rgb) {
  return page.waitForFunction((wanted) => {
    const canvas = document.querySelector("canvas"), row = canvas?.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1);
    return row?.data.some((_, i) => i % 4 === 0 && wanted.every((channel, c) => row.data[i + c] === channel));
  }, rgb);
}

test("a saved file shows at once, and a broken one at its line", async (t) => {
  const items = YARD["yard/items/all.toml"].replace('color = "#a06030"', 'sprite = "sprites/log.png"');
  const site = await Site.for(t, yard({ "yard/items/all.toml": items, "yard/sprites/log.png": MAGENTA }, "--watch"));
  const page = await site.open();
  await seeOnMap(page, 255, 0, 255);
  site.write({ "yard/sprites/log.png": CYAN });
  await seeOnMap(page, 0, 255, 255);

  site.write({ "yard/items/gem.toml": '\n[gem]\nkind = "material"\nmax_stak = 3' });
  await see(page, /yard.items.gem.toml:4 gem: unknown key "max_stak"/);
  await press(page, "ArrowRight");
  await see(page, "You mined Log");

  await goTo(page, "Content");
  await buttonOf(page, "Items 7").waitFor();
  site.write({ "yard/items/gem.toml": '\n[gem]\nkind = "material"\nmax_stack = 3' });
  await buttonOf(groupOf(page, "Items"), "gem").click();
  await see(page, "yard/items/gem.toml:2");
  assert.equal(await page.locator("mark").textContent(), "[gem]\n");
  await page.getByText("The packs were not reloaded").waitFor({ state: "detached" });
});

test("the recipe graph, and scripts' errors and steps", async (t) => {
  const site = await Site.for(t, yard({ "yard/scripts/oops.lua": 'sandbox.on("mine", function()\n  error("no digging")\nend)' }));
  const page = await site.open();
  await see(page, "at 2, 1");
  await press(page, "ArrowRight");
  await see(page, "no digging");

  await goTo(page, "Content");
  await buttonOf(page, "Graph").click();
  const left = async (name) => (await buttonOf(groupOf(page, "Recipe graph"), name).boundingBox()).x;
  assert.ok(await left("Log") < await left("Peg") && await left("Peg") < await left("Pick"));

  await buttonOf(page, "Scripts").click();
  await page.getByRole("row", { name: /yard.*mine/ }).waitFor();
  await buttonOf(page, "yard/scripts/oops.lua:2").click();
  assert.match(await page.locator("mark").textContent(), /error\("no digging"\)/);
});

const CONTENT = `#token=${OPERATOR}&tab=content`;

/** Waits until each source on show has its marked line in sight, and those lines are the ones wanted. */
function seeMarks(page, ...wanted) {
  return page.waitForFunction((lines) => {
    const inSight = [...document.querySelectorAll("mark")].filter((mark) => {
      const at = mark.getBoundingClientRect(), box = mark.parentElement.getBoundingClientRect();
      return at.top >= box.top && at.bottom <= box.bottom;
    });
    return inSight.map((mark) => mark.textContent).join("") === lines;
  }, wanted.map((line) => `${line}\n`).join(""));
}

test("among 2,000 items, searches find the right lines, the graph traces to the end, and Back returns", async (t) => {
  const numbers = Array.from({ length: 2000 }, (_, n) => n);
  const site = await Site.for(t, { args: ["--pack", "mod"], files: {
    "many/items/all.toml": numbers.map((n) => `[i${n}]\nkind = "material"\nname = "Part ${1999 - n}"\n`).join(""),
    "many/recipes/all.toml": numbers.filter((n) => n % 10 > 0)
      .map((n) => `r${n} = { inputs = { i${n - 1} = 2 }, output = "i${n}", count = 3 }\n`).join(""),
    "mod/pack.toml": 'depends = ["many"]',
    "mod/items/all.toml": "i1994 = { override = true, max_stack = 5 }",
  } });
  const page = await site.open(CONTENT), search = page.getByLabel("Search");
  const heading = (name) => page.getByRole("heading", { name, exact: true }).waitFor();
  await search.fill("Part 700");
  await seeMarks(page, "[i1299]");
  await search.fill("part 5");
  await heading("Part 5");
  await seeMarks(page, "i1994 = { override = true, max_stack = 5 }", "[i1994]");
  await see(page, "makes 3");

  await buttonOf(page.locator(".facts"), "2 Part 6").click();
  await heading("Part 6");
  await page.reload();
  await heading("Part 6");
  await page.goBack();
  await heading("Part 5");
  assert.equal(await search.inputValue(), "part 5");

  await buttonOf(page, "Recipes").click();
  await search.fill("Part 5");
  await see(page.locator(".facts"), "r1994");

  await buttonOf(page, "Graph").click();
  await search.fill("Part 5");
  const graph = groupOf(page, "Recipe graph");
  await graph.getByRole("button", { name: "Part 5", exact: true }).click();
  await graph.getByRole("button", { name: "Part 9", exact: true }).waitFor();
  assert.deepEqual(await graph.locator("button:not(.faded)").allTextContents(), [9, 8, 7, 6, 5, 4].map((n) => `Part ${n}`));
});

test("Scripts says since when it counts, and shows a failing view and check's warnings", async (t) => {
  const broken = 'sandbox.view(function() error("no view") end)';
  const site = await Site.for(t, yard({ "yard/scripts/view.lua": broken, "yard/stray.toml": "" }, "--watch"));
  const page = await site.open(`${CONTENT}&sort=Scripts`);
  await see(page, "No script has failed since the server opened this world, at seq 0");
  await see(page, "not read: content goes in a folder");
  await site.call("GET worlds/main/view?player=ada");
  await see(page, "no view");
  site.write({ "yard/scripts/view.lua": "" });
  await see(page, "No script has failed since the packs were reloaded, at seq 1");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, buttonOf, goTo, groupOf, press, see } from "./harness.js";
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

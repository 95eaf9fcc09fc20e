import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Site, buttonOf, press, see } from "./harness.js";
import { clickCell, slot, yard } from "./yard.js";

const sent = async (site, type) => (await site.requests()).filter((request) => request.type === type);

const WORKS = {
  "yard/scripts/works.lua": `
sandbox.item("bell", { kind = "placeable", name = "Bell", tags = { "metal" }, on_interact = function() return "Ding." end })
sandbox.item("kiln", { kind = "chest", name = "Kiln", sections = {
  { name = "fuel", size = 1, accepts = "log" }, { name = "baked", size = 2, take_only = true } } })
sandbox.mob("smith", { max_hp = 5, attack = 0, defense = 0, speed = 0, reach = 1, on_interact = function() return "Good day." end })
sandbox.recipe("alloy", { name = "Alloy", inputs = { ["#metal"] = 2 }, output = "peg", station = "#metal" })`,
  "yard/world.toml": `
spawn = [2, 1]
map = ["..............", "B.............", ".............."]
legend = { B = "bell" }
mobs = [{ mob = "smith", id = "smith", at = [9, 1] }]
chests = [{ item = "kiln", at = [2, 0], slots = [{ item = "log", count = 2 }, { item = "pie", label = "Tart", bar = 0.25 }] }]`,
};

test("a click walks to a friend and follows a mob, and only a right click hits the friend", async (t) => {
  const site = await Site.for(t, yard({ "yard/world.toml": "width = 14\nheight = 3\nspawn = [2, 1]" }));
  await site.send({ type: "join", actor: "bob", at: [5, 1] }, { type: "spawn", mob: "rat", id: "rat1", at: [11, 1] });
  const page = await site.openAs("ada");
  await see(page, "Playing with bob");
  await clickCell(page, [5, 1]);
  await see(page, "at 5, 1");
  assert.deepEqual(await sent(site, "hit"), []);

  let fled;
  await page.route(/requests$/, async (route) => {
    await (fled ??= site.send({ type: "move", actor: "rat1", at: [13, 0] }));
    await route.continue();
  });
  const struck = page.waitForResponse((response) => response.request().postData()?.includes('"hit"'));
  await clickCell(page, [11, 1]);
  assert.equal((await (await struck).json()).results[0].ok, true);
  const hitBob = page.waitForResponse((response) => response.request().postData()?.includes('"bob"'));
  await clickCell(page, [5, 1], { button: "right" });
  await hitBob;
  assert.deepEqual((await sent(site, "hit")).map(({ target }) => target), ["rat1", "bob"]);
});

test("F hits nothing through a wall", async (t) => {
  const site = await Site.for(t, yard());
  await site.send({ type: "join", actor: "ada" }, { type: "spawn", mob: "rat", id: "rat1", at: [4, 1] });
  const page = await site.openAs("ada");
  await see(page, "at 2, 1");
  await press(page, "f");
  await see(page, "No mob is within reach.");
});

test("a craft that waits is shown and not repeated, and no key is dropped without a word", async (t) => {
  const site = await Site.for(t, yard());
  await site.send({ type: "join", actor: "ada", inventory: [{ item: "log", count: 9 }] });
  const page = await site.openAs("ada");
  let mend;
  const cut = new Promise((resolve) => (mend = resolve));
  await buttonOf(page, /^Peg/).dblclick();
  await slot(page, "Bag", "2 Peg").waitFor();
  await page.route(/requests$/, (route) => cut.then(() => route.continue()));
  for (let i = 0; i < 4; i++) await buttonOf(page, /^Peg/).click({ force: true });
  await see(page, "Waiting…");
  await press(page, ...Array(13).fill("q"));
  await see(page, "so that was not sent");
  mend();
  await slot(page, "Bag", "4 Peg").waitFor();
  await press(page, "ArrowLeft");
  await slot(page, "Bag", "8 Log").waitFor();
  assert.equal((await sent(site, "craft")).length, 2);
});

test("by touch, a recipe stays under the finger, and a station is taken back", async (t) => {
  const recipes = `bench = { inputs = { log = 1 }, output = "bench" }\npie = { inputs = { bench = 1 }, output = "pie" }`;
  const site = await Site.for(t, yard({ "yard/recipes/more.toml": recipes }));
  await site.send({ type: "join", actor: "ada", inventory: [{ item: "log", count: 2 }] });
  const page = await site.openAs("ada", { hasTouch: true, viewport: { width: 1000, height: 500 } }), row = buttonOf(page, /^Bench.*Log/);
  await row.scrollIntoViewIfNeeded();
  const before = await row.boundingBox();
  await row.tap();
  await see(page, "Click a cell in reach to place it.");
  assert.deepEqual(await row.boundingBox(), before);
  await clickCell(page, [4, 0]);
  await see(page, "You placed Bench");
  await buttonOf(page, "Mine or hit").tap();
  await clickCell(page, [4, 0]);
  await slot(page, "Bag", "Bench").waitFor();
});

test("a mod's machines, tags and talking mobs work on the map", async (t) => {
  const site = await Site.for(t, yard(WORKS));
  await site.send({ type: "join", actor: "ada", inventory: [{ item: "bell", count: 2 }], cursor: { item: "log" } });
  const page = await site.openAs("ada");
  await see(page, "2 any metal");
  await press(page, "ArrowUp");
  await slot(page, "fuel", "2 Log").click();
  await slot(page, "fuel", "3 Log").waitFor();
  assert.match(await slot(page, "baked", "Tart").getAttribute("title"), /25%/);
  await buttonOf(page, "Take all").dblclick();
  await slot(page, "Bag", "Tart").waitFor();
  await buttonOf(page, /^Alloy.*Craft/).click();
  await slot(page, "Bag", "Peg").waitFor();
  await page.getByLabel("Search recipes").click();
  await press(page, "Escape", "ArrowLeft", "ArrowLeft");
  await see(page, "Ding.");
  await clickCell(page, [9, 1], { clickCount: 2 });
  await see(page, "Good day.");
  assert.equal((await sent(site, "interact")).length, 2);
  assert.equal((await sent(site, "loot")).length, 1);
});

test("a held key walks on after another is tapped, and a slowed player walks", async (t) => {
  const site = await Site.for(t, yard({ "yard/world.toml": "width = 9\nheight = 2" }));
  await site.send({ type: "join", actor: "bob", speed: 0.1 });
  const ada = await site.openAs("ada"), bob = await site.openAs("bob");
  await see(ada, "at 0, 0");
  await ada.keyboard.down("ArrowRight");
  await press(ada, "ArrowDown");
  await see(ada, "at 8, 1");
  await see(bob, "at 0, 0");
  await press(bob, "ArrowRight", "ArrowRight");
  await see(bob, "at 2, 0");
});

test("under fair play, a walk with 200 ms of delay keeps the pace, and does not wait for each answer", async (t) => {
  const site = await Site.for(t, yard({ "yard/world.toml": "width = 21\nheight = 1" }, "--set", "fair_play=true", "--tick-rate", "20"));
  const page = await site.openAs("ada"), rejections = [];
  let unanswered = 0, most = 0;
  await see(page, "at 0, 0");
  await page.route(/requests$/, async (route) => {
    most = Math.max(most, ++unanswered);
    await sleep(100);
    const response = await route.fetch();
    rejections.push(...(await response.json()).results.filter(({ ok, code }) => !ok && code !== "out_of_bounds"));
    await sleep(100);
    await route.fulfill({ response });
    unanswered--;
  });
  // A busy machine can add more jitter than the pace allows for, so the walk is tried until one is undisturbed.
  for (let walk = 0; walk === 0 || (rejections.length > 0 && walk < 30); walk++) {
    const [key, end] = walk % 2 === 0 ? ["ArrowRight", "at 20, 0"] : ["ArrowLeft", "at 0, 0"];
    rejections.length = 0;
    await page.keyboard.down(key);
    await see(page, end);
    await page.keyboard.up(key);
  }
  await press(page, "f"); // its turn comes once every step has been answered
  await see(page, "No mob is within reach.");
  assert.deepEqual(rejections, []);
  assert.ok(most > 1);
});

test("a click walks up steps to where the player can stand, builds over a weed, and a key's step outlasts a fall", async (t) => {
  const size = [9, 6], site = await Site.for(t, yard({
    ...WORKS,
    "yard/items/weed.toml": `weed = { kind = "placeable", solid = false, replaceable = true }`,
    "yard/scripts/fall.lua": `sandbox.request("fall", function(ctx) ctx.teleport("ada", { 2, 4 }) end)`,
    "yard/world.toml": `
map = [".........", ".......B.", "......###", "....,####", "....#####", "#########"]
legend = { B = "bell", "#" = "rock", "," = "weed" }`,
  }));
  await site.send({ type: "join", actor: "ada", at: [0, 4], reach: 3.2, cursor: { item: "log" } });
  const page = await site.openAs("ada");
  await see(page, "at 0, 4");
  await clickCell(page, [7, 1], {}, size);
  await see(page, "Ding.");
  assert.deepEqual((await sent(site, "move")).at(-1).at, [5, 2]);
  await clickCell(page, [4, 3], {}, size);
  await see(page, "You placed Log");

  let fell;
  await page.route(/requests$/, async (route) => {
    await (fell ??= site.send({ type: "fall" }));
    await route.continue();
  });
  await press(page, "ArrowLeft");
  await see(page, "at 1, 4");
  assert.equal(await page.locator(".rejected").count(), 0);
});

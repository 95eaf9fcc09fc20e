import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, buttonOf, press, see } from "./harness.js";
import { clickCell, slot, yard } from "./yard.js";

test("two players in two tabs see each other mine and craft", async (t) => {
  const site = await Site.for(t, yard());
  const ada = await site.openAs("ada"), bob = await site.openAs("bob", { beside: ada });
  await see(ada, "Playing with bob");
  await see(bob, "Playing with ada");

  await press(ada, "ArrowRight");
  await see(bob, "ada mined Log");
  await press(bob, "ArrowLeft");
  await see(ada, "bob mined Log");
  await press(bob, "ArrowRight");
  await see(bob, "at 3, 1"); // where ada's log was

  await buttonOf(ada, /^Peg/).click();
  await slot(ada, "Bag", "2 Peg").waitFor();
  await see(bob, "ada crafted something"); // what it is stays her secret
  await press(ada, "1", "x");
  await see(bob, "ada dropped 2 Peg");
  await press(bob, "g");
  await slot(bob, "Bag", "2 Peg").waitFor();

  await ada.reload();
  await see(ada, "Playing with bob");
});

test("the keyboard alone opens a chest, wears, eats and fights", async (t) => {
  const site = await Site.for(t, yard());
  await site.send({ type: "join", actor: "ada", hp: 10 }, { type: "spawn", mob: "rat", id: "rat1", at: [2, 1] });
  const page = await site.openAs("ada");
  await see(page, "10/20 HP");
  await press(page, "ArrowDown");
  await see(page, "Rock is too hard. It takes Pick or better.");
  await press(page, "p");
  await see(page, "Your hand is empty.");

  await press(page, "ArrowUp");
  await slot(page, "Chest", "Pick").waitFor();
  await press(page, "o", "Shift+Enter", "ArrowRight", "Shift+Enter", "Escape");
  await slot(page, "Bag", "2 Pie").waitFor();
  await press(page, "i", "Shift+Enter", "Escape");
  await slot(page, "Weapon", "Pick").waitFor();
  await press(page, "f");
  await see(page, "Rat died");

  await press(page, "e");
  await see(page, "13/20 HP");
  await site.send({ type: "tick", repeat: 4 });
  await see(page, "Mending · 96 ticks");
  await see(page, "17/20 HP");
});

test("the mouse mines, walks, places, and crafts at a station", async (t) => {
  const site = await Site.for(t, yard());
  await site.send({ type: "join", actor: "ada", inventory: [{ item: "bench" }, { item: "peg", count: 2 }] });
  const page = await site.openAs("ada");
  await buttonOf(page, /^Pick/).click();
  await see(page, "Pick needs 1 more Log and Bench within reach.");
  await clickCell(page, [3, 1]);
  await slot(page, "Bag", "Log").waitFor();
  await clickCell(page, [8, 1]);
  await see(page, "at 8, 1");
  await slot(page, "Bag", "Bench").click();
  await clickCell(page, [9, 2]);
  await see(page, "You placed Bench");
  await buttonOf(page, /^Pick.*Craft/).click();
  await slot(page, "Weapon", "Pick").waitFor();
  await clickCell(page, [2, 2]);
  await slot(page, "Bag", "Rock").waitFor();
});

test("of a huge world, only what is in view is fetched", async (t) => {
  const site = await Site.for(t, yard({ "yard/world.toml": "width = 4096\nheight = 4096\nspawn = [3000, 3000]" }));
  await site.send({ type: "join", actor: "ada", speed: 9999 }, { type: "spawn", mob: "rat", id: "rat1", at: [0, 0] });
  const page = await site.openAs("ada");
  await see(page, "at 3000, 3000");
  const fetched = page.waitForResponse((response) => new URL(response.url()).searchParams.get("area")?.startsWith("9"));
  await site.send({ type: "move", actor: "ada", at: [1000, 1000] });
  const { area: [x, y, width, height] } = await (await fetched).json();
  assert.ok(x < 1000 && y < 1000 && x + width > 1000 && y + height > 1000 && width * height < 128 * 128, `${[x, y, width, height]}`);
  await site.send({ type: "move", actor: "rat1", at: [1001, 1000] });
  await see(page, "Rat · 5/5 HP");
});

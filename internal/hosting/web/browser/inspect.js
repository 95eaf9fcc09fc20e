import assert from "node:assert/strict";
import { test } from "node:test";
import { OPERATOR, Site, buttonOf, goTo, groupOf, press, see } from "./harness.js";
import { YARD, yard } from "./yard.js";

test("the timeline scrubs, shows what changed, and forks", async (t) => {
  const site = await Site.for(t, yard());
  await site.send(
    { type: "join", actor: "ada" }, { type: "mine", actor: "ada", at: [3, 1] }, { type: "tick", repeat: 50 },
    { type: "mine", actor: "ada", at: [1, 1] });
  const page = await site.open(`#token=${OPERATOR}&tab=inspect`);
  const step = page.getByRole("region", { name: "Request" }), inventory = groupOf(page, "ada");
  await see(inventory, "2 Log");
  await site.call("POST worlds/main/requests", { type: "mine", actor: "ada", at: [2, 2] });
  await see(step, "(too_hard)");

  await page.getByRole("slider").fill("1");
  await see(inventory, "Nothing");
  await press(page, "ArrowRight");
  await see(inventory, "1 Log");
  await step.getByRole("row", { name: "block [3, 1] log nothing" }).waitFor();
  await buttonOf(page, "Later").click();
  await see(step, "seq 53");
  await page.getByRole("slider").fill("20");
  await see(step, "The last request");

  await buttonOf(page, "Fork here").click();
  await see(page, "Playing with ada");
  assert.equal(await page.getByLabel("World", { exact: true }).inputValue(), "main-at-20");
  assert.deepEqual((await site.call("GET worlds/main-at-20/stats")).players.ada.items, { log: 1 });
  assert.equal((await site.call("GET worlds/main")).seq, 54);
});

test("Earlier goes by the slider's new place, and Back and a reload return to it", async (t) => {
  const site = await Site.for(t, yard());
  await site.send({ type: "join", actor: "ada" }, { type: "mine", actor: "ada", at: [1, 1] }, { type: "tick", repeat: 99 });
  await site.send(...Array.from({ length: 60 }, (_, i) => ({ type: "move", actor: "ada", at: [1 + (i % 2), 1] })));
  const page = await site.open(`#token=${OPERATOR}&tab=inspect`);
  await see(page, "Seq 161 of 161");
  await buttonOf(page, "Earlier").evaluate((earlier) => {
    const slider = document.querySelector("[type=range]");
    slider.value = "110";
    slider.dispatchEvent(new Event("input"));
    earlier.click();
    earlier.click();
  });
  const step = page.getByRole("region", { name: "Request" });
  await see(step, "seq 108");
  await page.reload();
  await see(step, "seq 108");
  await goTo(page, "Content");
  await buttonOf(page, "Recipes").waitFor();
  await page.goBack();
  await see(step, "seq 108");
});

test("a double click makes one fork, which says that --watch changes its rules", async (t) => {
  const site = await Site.for(t, yard({}, "--watch"));
  await site.send({ type: "join", actor: "ada" });
  const page = await site.open(`#token=${OPERATOR}&tab=inspect&seq=1`);
  await see(page, "Seq 1 of 1");
  site.write({ "yard/recipes/all.toml": YARD["yard/recipes/all.toml"].replace("count = 2", "count = 3") });
  await see(page, "Seq 1 of 2");
  await buttonOf(page, "Fork here").dblclick();
  await see(page.getByRole("dialog"), "The fork runs today's rules");
  assert.deepEqual((await site.call("GET worlds")).worlds.map(({ name }) => name), ["main", "main-at-1"]);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { OPERATOR, Site, buttonOf, groupOf, press, see } from "./harness.js";
import { yard } from "./yard.js";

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

  await page.getByLabel("Seq").fill("1");
  await see(inventory, "Nothing");
  await press(page, "ArrowRight");
  await see(inventory, "1 Log");
  await step.getByRole("row", { name: "block [3, 1] log nothing" }).waitFor();
  await buttonOf(page, "Later").click();
  await see(step, "seq 53");
  await page.getByLabel("Seq").fill("20");
  await see(step, "The last request");

  await buttonOf(page, "Fork here").click();
  await see(page, "Playing with ada");
  assert.equal(await page.getByLabel("World", { exact: true }).inputValue(), "main-at-20");
  assert.deepEqual((await site.call("GET worlds/main-at-20/stats")).players.ada.items, { log: 1 });
  assert.equal((await site.call("GET worlds/main")).seq, 54);
});

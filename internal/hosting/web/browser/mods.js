import assert from "node:assert/strict";
import { test } from "node:test";
import { OPERATOR, Site, buttonOf, groupOf, press, see } from "./harness.js";
import { yard } from "./yard.js";

const FARM = {
  "yard/scripts/farm.lua": `
    sandbox.item("log", { override = true, solid = false, timer = 50, on_timer = function() end })
    sandbox.guard("open", function(ctx) ctx.refuse("locked") end)`,
};
const LABELLED = { item: "peg", label: "<b>Old Peg</b>", data: { yard: { kills: 3 } } };

test("a player walks through what is not solid, and sees labels and chat as text", async (t) => {
  const site = await Site.for(t, yard(FARM));
  await site.send({ type: "join", actor: "ada", inventory: [LABELLED] }, { type: "join", actor: "bob", at: [13, 0] });
  const page = await site.openAs("ada");
  await buttonOf(groupOf(page, "Bag"), "<b>Old Peg</b>").waitFor();
  await press(page, "ArrowUp");
  await see(page, "You may not look inside.");
  await press(page, "ArrowRight");
  await see(page, "at 3, 1");
  await site.send({ type: "say", actor: "bob", text: "<img src=x onerror=alert(1)>" });
  await see(page.getByRole("log"), "bob: <img src=x onerror=alert(1)>");
  assert.deepEqual((await site.requests()).filter(({ type }) => type === "mine"), []);
});

test("the inspector lists data and timers", async (t) => {
  const site = await Site.for(t, yard(FARM));
  await site.send({ type: "join", actor: "ada", cursor: { item: "box", slots: [null, LABELLED] } });
  const page = await site.open(`#token=${OPERATOR}&tab=inspect`);
  const panel = page.getByRole("region", { name: "Data and timers" });
  await see(panel, 'player ada cursor slots[1] {"yard": {"kills": 3}}');
  await see(panel, "block [3, 1] due on tick 50");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, buttonOf, goTo, groupOf, press, see } from "./harness.js";
import { market } from "./market.js";

const hudOf = (page) => page.getByRole("region", { name: "HUD" });
const logOf = (page) => page.getByRole("log", { name: "What happened" });
const sent = async (site, type) => (await site.requests()).filter((request) => request.type === type);

async function enter(t, files) {
  const site = await Site.for(t, market(files)), page = await site.openAs("ada");
  await see(hudOf(page), "10 coins");
  return { site, page };
}

test("a pack's HUD, gauge and key work on the map", async (t) => {
  const { page } = await enter(t);
  await see(hudOf(page).getByRole("meter", { name: "Mana" }), "20/20");
  await press(page, "z");
  await see(hudOf(page).getByRole("meter", { name: "Mana" }), "15/20");
  await buttonOf(page, "Key z").dblclick();
  await see(hudOf(page).getByRole("meter", { name: "Mana" }), "10/20");
});

test("a tint darkens the map", async (t) => {
  const { site, page } = await enter(t);
  const skyIs = (dark) => {
    const canvas = globalThis.document.querySelector("canvas");
    return canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2 - 60, 1, 1).data[0] < 100 === dark;
  };
  await page.waitForFunction(skyIs, false);
  await site.send({ type: "dusk" });
  await page.waitForFunction(skyIs, true);
});

test("a dialog's button acts once, its field sends text, and it follows the world", async (t) => {
  const { site, page } = await enter(t), shop = page.getByRole("dialog", { name: "Shop" });
  await buttonOf(hudOf(page), "Shop").click();
  await buttonOf(shop, "Buy").dblclick();
  await see(shop, "You have 6 coins.");
  await buttonOf(groupOf(page, "Bag"), "Apple").waitFor();
  await shop.getByLabel("Sign").fill("<b>Ada's</b>");
  await buttonOf(shop, "OK").dblclick();
  await see(shop, "Welcome to <b>Ada's</b>");
  assert.equal((await sent(site, "buy")).length, 1);
  assert.equal((await sent(site, "rename")).length, 1);

  await site.send({ type: "buy", actor: "ada", item: "apple" });
  await see(shop, "You have 2 coins.");
  await buttonOf(shop, "Buy").click();
  await see(shop.getByRole("alert"), "You need 4 coins.");
  await press(page, "Escape");
  await shop.waitFor({ state: "hidden" });
});

test("a machine's slots take and give stacks", async (t) => {
  const { site, page } = await enter(t), mill = page.getByRole("dialog", { name: "Mill" });
  await site.send({ type: "interact", actor: "ada", at: [3, 3] });
  await buttonOf(mill, "2 Wood").click();
  await mill.getByRole("img", { name: "2 Wood" }).waitFor();
  await buttonOf(mill, "empty").click();
  await buttonOf(mill, "4 Stick").click();
  await mill.getByRole("img", { name: "4 Stick" }).waitFor();
});

test("Shift moves a stack between the bag and a dialog's machine", async (t) => {
  const { site, page } = await enter(t), mill = page.getByRole("dialog", { name: "Mill" });
  await site.send({ type: "interact", actor: "ada", at: [3, 3] });
  await mill.waitFor();
  await buttonOf(groupOf(page, "Bag"), "2 Wood").click({ modifiers: ["Shift"] });
  await buttonOf(mill, "4 Stick").click({ modifiers: ["Shift"] });
  await buttonOf(groupOf(page, "Bag"), "4 Stick").waitFor();
});

test("others' work takes one line of the feed, and a pack's event shows only if it has words", async (t) => {
  const { site, page } = await enter(t, { "market/scripts/zz.lua": `
sandbox.request("ring", function(ctx)
  ctx.emit("counted", { total = 3 })
  ctx.emit("bell", { text = "It is noon." })
end)` });
  await site.send({ type: "join", actor: "bob", cursor: { item: "wood", count: 2 } });
  await see(page, "Playing with bob");
  await site.send({ type: "place", actor: "bob", at: [2, 1] }, { type: "drop", actor: "bob" }, { type: "ring" });
  await see(logOf(page), "It is noon.");
  assert.deepEqual(await logOf(page).locator("p").allTextContents(), ["bob dropped Wood", "bell: It is noon."]);
});

test("chat and commands are completed, explained and sent as text", async (t) => {
  const { site, page } = await enter(t), bob = await site.openAs("bob"), commands = groupOf(page, "Commands");
  await see(hudOf(bob), "10 coins");
  await page.bringToFront();
  await press(page, "t");
  await page.keyboard.type("<i>was</i> here\n");
  await see(logOf(bob), "ada: <i>was</i> here");
  await page.keyboard.type("/p");
  await see(commands, "Gives coins to a player.");
  await press(page, "Tab", "b");
  await buttonOf(commands, "bob").waitFor();
  await press(page, "Tab");
  await page.keyboard.type("3\n");
  await see(hudOf(bob), "13 coins");
  await page.keyboard.type("/pay bob lots\n");
  await see(logOf(page), "coins must be of the type integer; type /pay <to> <coins>");
  assert.deepEqual(await sent(site, "move"), []);
});

test("a HUD that fails is the operator's to see, and the rest goes on", async (t) => {
  const { site, page } = await enter(t, { "market/scripts/zz.lua": `sandbox.hud("broken", function() error("no such sky") end)` });
  assert.doesNotMatch(await hudOf(page).textContent(), /no such sky/);
  const operator = await site.open();
  await see(hudOf(operator), "market/scripts/zz.lua:1: no such sky");
  await see(hudOf(operator), "10 coins");
  assert.match((await site.call("GET worlds/main/scripts")).failures[0].error, /no such sky/);
});

test("the Console tab has the same dialog", async (t) => {
  const { page } = await enter(t);
  await goTo(page, "Console");
  await buttonOf(page.getByRole("application", { name: "Screen" }), "Shop").click();
  await buttonOf(page, "Buy").dblclick();
  await see(page, "You have 6 coins.");
});

test("a player is told who struck, and of a death that they did not see", async (t) => {
  const { site, page } = await enter(t);
  await site.send({ type: "join", actor: "bob", name: "Bob" });
  await see(page, "Playing with Bob");
  await site.send({ type: "hit", actor: "bob", target: "ada" });
  await see(logOf(page), "You took 1 damage from Bob");
  await goTo(page, "Content");
  await page.getByRole("application", { name: "Map" }).waitFor({ state: "detached" });
  await site.send({ type: "hit", actor: "bob", target: "ada", repeat: 19 });
  await see(page.getByRole("dialog"), "Bob killed you.");
});

test("a pack that brings its own console keeps the map", async (t) => {
  const own = `sandbox.console { screen = function() return "Mine alone" end }`;
  const site = await Site.for(t, market({ "market/scripts/zz.lua": own })), page = await site.openAs("ada");
  await see(page, "Mine alone");
  await goTo(page, "Map");
  await see(hudOf(page), "10 coins");
});

test("on a phone the HUD fades over a mob, and a bar leaves its label whole", async (t) => {
  const tall = `sandbox.hud("tall", function() return { height = 9, label = "Level 10", bar = 100, max = 160 } end)`;
  const site = await Site.for(t, market({ "market/scripts/zz.lua": tall }));
  const page = await site.openAs("ada", { viewport: { width: 360, height: 640 }, hasTouch: true });
  const label = hudOf(page).getByRole("meter", { name: "Level 10" }).locator("> :first-child");
  assert.ok(await label.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
  assert.equal(await page.locator(".hud.faded").count(), 0);
  await site.send({ type: "spawn", mob: "slime", id: "slime", at: [2, 1] });
  await page.locator(".hud.faded").waitFor();
});

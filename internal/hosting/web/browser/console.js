import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, buttonOf, goTo, press, see } from "./harness.js";

const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

async function type(page, line) {
  await page.getByLabel("Command").fill(line);
  await press(page, "Enter");
}

test("the operator walks at once, and makes a move in each built-in game", async (t) => {
  const site = await Site.for(t);
  const page = await site.open();
  await see(page, "at 20, 8");
  await press(page, "ArrowUp");
  await see(page, "at 20, 7");
  await goTo(page, "Console");
  await see(page, "operator at 20, 7");
  await press(page, "ArrowUp");
  await see(page, "operator at 20, 6");

  const bob = await site.openAs("bob", { beside: page });
  await goTo(page, "Play");
  await see(page, "Playing with bob");
  await bob.goto("about:blank");
  await page.getByText("Playing with bob").waitFor({ state: "detached" });

  const create = async (game, title) => {
    await buttonOf(page, "New world").click();
    await page.getByLabel("Game").selectOption(game);
    await buttonOf(page, "Create").click();
    await page.getByRole("heading", { name: title }).waitFor();
  };
  await create("rogue", "Rogue");
  await press(page, "ArrowRight");
  await see(page, "Turn 1");

  assert.deepEqual((await site.call("GET worlds/main")).players, [], "switching world leaves the last one");

  await create("lanes", "Lanes");
  await buttonOf(page, "Sunflower").click();
  await see(page, "Sun 50");
  await press(page, "Space");
  await see(page, "Round 1");

  await create("cram", "CRAM");
  await type(page, "add Zed 6 PHY 4 MEN 5 VIT 5 LUC Martial Lore");
  await page.getByRole("heading", { name: "Zed" }).waitFor();
  const wrapped = (lines) => lines.filter((line) => line.offsetHeight > 1.5 * parseFloat(getComputedStyle(line).lineHeight)).length;
  const attributes = page.locator(".screen p", { hasText: /^\s*6\s+4\s+5\s+5$/ });
  assert.deepEqual([await attributes.count(), await attributes.evaluateAll(wrapped)], [1, 0], "a line that just fits is whole");

  await create("gwentstone", "GwentStone");
  await buttonOf(page, "[deal]").click();
  await see(page, "Round 1");
  await type(page, "");
  await type(page, "end");
  await see(page, "Player 2, take the keyboard");

  await goTo(page, "Inspect");
  await page.getByRole("slider").fill("0");
  await see(page, "Choose your decks");
});

test("any pack's console plays on a phone, and follows other players", async (t) => {
  const site = await Site.for(t, { args: ["--pack", "tally"], files: {
    "tally/pack.toml": "[settings]\npause_when_empty = false",
    "tally/scripts/tally.lua": `
      sandbox.request("count", function(ctx)
        ctx.data.total = (ctx.data.total or 0) + 1
        if ctx.data.total > 2 then ctx.refuse("Two is enough.") end
      end)
      sandbox.view(function(ctx) return { total = ctx.data.total or 0 } end)
      sandbox.console { screen = function(_, ui) return { rows = {
        { bar = ui.view().total, max = 2 },
        { text = { text = "[more]", key = "c" } },
        { grid = { ("."):rep(200) .. "@" }, legend = { ["@"] = { bold = true } }, focus = { 200, 0 } },
      } } end }
      sandbox.key { keys = { "c" }, help = "count", press = function(_, ui) ui.send { type = "count" } end }`,
  } });
  const page = await site.openAs("ada", PHONE);
  await buttonOf(page, "Key c").tap();
  await see(page, "1/2");
  await site.send({ type: "count", actor: "bob" });
  await see(page, "2/2");
  await buttonOf(page, "[more]").tap();
  await see(page, "Two is enough.");
  const focus = await page.getByText("@").boundingBox();
  assert.ok(focus.x > 0 && focus.x < PHONE.viewport.width, "the grid scrolls to its focus");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

/** A pack that counts, and says so. */
const COUNTER = { args: ["--pack", "tally"], files: {
  "tally/pack.toml": "[settings]\npause_when_empty = false",
  "tally/scripts/tally.lua": `
    sandbox.request("count", function(ctx)
      ctx.data.total = (ctx.data.total or 0) + 1
      ctx.emit("counted", { total = ctx.data.total })
    end)
    sandbox.console {
      start = function(_, ui) ui.say("Welcome.") end,
      event = function(_, ui, event) if event.event == "counted" then ui.say("Counted " .. event.total) end end,
    }
    sandbox.key { keys = { "c", "down" }, help = "count", press = function(_, ui) ui.send { type = "count" } end }`,
} };

const countsIn = async (site, world) => (await site.requests(world)).filter(({ type }) => type === "count").length;

/** Holds a page's calls of its console, until the returned function is called. */
async function holdConsole(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(/console$/, (route) => released.then(() => route.continue()));
  return release;
}

test("a console shows the keys that wait, and those that it does not send", async (t) => {
  const site = await Site.for(t, COUNTER), page = await site.openAs("ada");
  await see(page, "Welcome.");
  let release = await holdConsole(page);
  await press(page, ...Array(40).fill("c"));
  await see(page, "Waiting for the server: c ×32");
  await see(page, "Not sent: c ×8");
  release();
  await see(page, "Counted 32");
  await page.getByText("Waiting for the server").waitFor({ state: "detached" });
  await see(page, "Not sent: c ×8");
  assert.equal(await countsIn(site), 32);

  release = await holdConsole(page);
  await Promise.all([page.waitForRequest((request) => request.postData()?.includes('"key":"c"')), press(page, "c")]);
  await press(page, "ArrowDown", "ArrowDown");
  await see(page, "Waiting for the server: c, ↓ ×2");
  await buttonOf(page, "Cancel the rest").click();
  await see(page, "Not sent: ↓ ×2");
  release();
  await see(page, "Counted 33");
  assert.equal(await countsIn(site), 33);
});

test("without a connection a console keeps one key, and says so of the rest", async (t) => {
  const site = await Site.for(t, COUNTER), page = await site.openAs("ada");
  site.expectsFailedCalls = true;
  await see(page, "Welcome.");
  await site.kill();
  await page.locator(".connection.lost").waitFor();
  await press(page, "c", "c", "c", "c");
  await see(page, /Waiting for the server: c$/);
  await see(page, "Not sent: c ×3");
  await site.start(COUNTER.args);
  await see(page, "Counted 1");
  assert.equal(await countsIn(site), 1);
});

test("a console's log outlasts a change of tab and a reload", async (t) => {
  const site = await Site.for(t, COUNTER), page = await site.openAs("ada");
  await see(page, "Welcome.");
  await press(page, "c");
  await see(page, "Counted 1");
  await goTo(page, "Content");
  await site.send({ type: "count", actor: "bob" });
  await goTo(page, "Play");
  await see(page, "Counted 2");
  await page.reload();
  await see(page, "Counted 2");
  await press(page, "c");
  await see(page, "Counted 3");
  assert.deepEqual(await page.getByRole("log").locator("p").allTextContents(), ["Welcome.", "Counted 1", "Counted 2", "Counted 3"]);
});

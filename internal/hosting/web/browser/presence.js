import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, buttonOf, goTo, press, see, until } from "./harness.js";
import { Wire } from "./wire.js";

const BRIEF = ["--grace", "200ms"], NEVER = ["--grace", "1h"];

const playersIn = async (site) => (await site.call("GET worlds/main")).players;
const listed = async (site, player) => (await site.call("GET worlds/main/players")).players.find(({ id }) => id === player);
const leaves = async (site) => (await site.requests()).filter(({ type }) => type === "leave").map(({ actor }) => actor);
const seeConsole = (page) => page.getByRole("heading", { name: "GwentStone" }).waitFor();

/** Seats ada and bob at a gwentstone table, each in a page of their own. */
async function seatBoth(site) {
  const pages = [];
  for (const player of ["ada", "bob"]) {
    const page = await site.openAs(player);
    await seeConsole(page);
    await site.send({ type: "sit", actor: player });
    pages.push(page);
  }
  return pages;
}

async function playAs(page, player) {
  await buttonOf(page, /^As /).click();
  await page.getByLabel("Player", { exact: true }).fill(player);
  await press(page, "Enter");
}

test("second tabs and reloads change nothing in a gwentstone series", async (t) => {
  const site = await Site.for(t, { args: ["--game", "gwentstone", ...NEVER] });
  const [ada, bob] = await seatBoth(site);
  const table = async () => (await site.call("GET worlds/main/view?as=ada")).view;
  const shuffleTabs = async () => {
    const before = await table(), second = await site.openAs("ada", { beside: ada });
    await seeConsole(second);
    await second.goto("about:blank");
    await second.close();
    for (const page of [ada, bob]) {
      await page.reload();
      await seeConsole(page);
    }
    await until(async () => (await listed(site, "ada")).connections === 1);
    assert.deepEqual(await table(), before);
  };
  for (const loser of ["ada", "bob"]) {
    await buttonOf(ada, "[deal]").click();
    await see(bob, "Round 1");
    await shuffleTabs();
    const { results } = await site.call("POST worlds/main/requests?as=bob", { type: "new_game" });
    assert.equal(results[0].code, "game_running", "her opponent cannot wipe the game");
    await site.send({ type: "concede", actor: loser });
    await shuffleTabs();
  }
  await see(ada, "Games: ada 1, bob 1");
  assert.deepEqual(await leaves(site), []);
});

test("a player gets up after their last tab is lost, and sits down again when it returns", async (t) => {
  const site = await Site.for(t, { args: ["--game", "gwentstone", ...BRIEF] });
  site.expectsFailedCalls = true;
  const direct = await site.openAs("ada"), wire = await Wire.to(t, site);
  const [ada, bob] = await seatBoth(site);
  await seeConsole(direct);
  wire.cut();
  await bob.close(); // during the cut, so it can tell nobody
  await until(async () => (await leaves(site)).length > 0);
  assert.deepEqual(await playersIn(site), ["ada"]);

  await direct.close();
  await until(async () => (await playersIn(site)).length === 0);
  wire.release();
  await see(ada, "You are back in it.");
  assert.deepEqual(await playersIn(site), ["ada"]);
  assert.deepEqual(await leaves(site), ["bob", "ada"]);
});

test("a player who chose to leave is not brought back by a cut", async (t) => {
  const site = await Site.for(t, { args: BRIEF }), wire = await Wire.to(t, site);
  site.expectsFailedCalls = true;
  const ada = await site.openAs("ada"), bob = await site.openAs("bob");
  await see(ada, "Playing with bob");
  await buttonOf(ada, "Leave").click();
  await see(ada, "You are not in the world.");
  wire.cut();
  await until(async () => (await playersIn(site)).length === 0);
  wire.release();
  await see(bob, "You are back in it.");
  await see(ada.getByRole("banner"), "Live");
  assert.deepEqual(await playersIn(site), ["bob"]);
});

test("the operator as a player sees what they see, and does not make them leave", async (t) => {
  const site = await Site.for(t, { args: ["--game", "gwentstone", ...NEVER] });
  const [, bob] = await seatBoth(site);
  await site.send({ type: "new_game" });
  await see(bob, "Round 1");
  const page = await site.open();
  await playAs(page, "bob");
  const hands = async (tab) => (await tab.locator(".screen").innerText()).match(/\d+ mana.*/g);
  assert.ok(await hands(bob));
  await until(async () => String(await hands(page)) === String(await hands(bob)));
  assert.equal((await listed(site, "bob")).connections, 1);

  await goTo(page, "Inspect");
  await page.getByRole("slider").waitFor();
  await goTo(page, "Play");
  await seeConsole(page);
  await playAs(page, "cy");
  await see(page, "does not bring them into the game");
  await playAs(page, "operator");
  await seeConsole(page);
  assert.deepEqual([await playersIn(site), await leaves(site)], [["ada", "bob"], []]);
});

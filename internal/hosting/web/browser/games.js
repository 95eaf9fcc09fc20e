import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, buttonOf, press, see } from "./harness.js";

const UPRIGHT = { width: 390, height: 844 }, SIDEWAYS = { width: 844, height: 390 };

const serve = (t, game) => Site.for(t, { args: ["--game", game] });

const count = async (site, wanted) => (await site.requests()).filter(({ type }) => type === wanted).length;

/** Turns a phone, and waits until its screen needs no scrolling and has text that can be read. */
async function fitsAt(page, size) {
  await page.setViewportSize(size);
  await page.waitForFunction(({ width }) => {
    const screen = document.querySelector(".screen");
    return innerWidth === width && screen.scrollHeight <= screen.clientHeight && screen.scrollWidth <= screen.clientWidth;
  }, size);
  assert.ok(await page.locator(".screen").evaluate((screen) => parseFloat(getComputedStyle(screen).fontSize)) >= 13);
}

test("lanes fits a phone both ways up, says that it is shared, and sells once for a double click", async (t) => {
  const site = await serve(t, "lanes"), page = await site.openAs("ada", { viewport: UPRIGHT, hasTouch: true });
  await see(page, "Everyone in this world plays the same lawn.");
  await fitsAt(page, UPRIGHT);
  await fitsAt(page, SIDEWAYS);
  await buttonOf(page, "Key s").dblclick();
  await buttonOf(page, "Key down").dblclick();
  await see(page, "Lane 4, column 0");
  assert.equal(await count(site, "buy"), 1);
  await buttonOf(page, "Walnut").dblclick();
  await press(page, "ArrowRight");
  await see(page, "Lane 4, column 1");
  assert.equal(await count(site, "buy"), 2);
});

test("gwentstone fits a phone both ways up, plays one card for a double click, and names its winner", async (t) => {
  const site = await serve(t, "gwentstone");
  await site.send({ type: "sit", actor: "ada" }, { type: "sit", actor: "bob" });
  await site.send({ type: "new_game" }, { type: "endPlayerTurn", repeat: 12 });
  const page = await site.openAs("ada", { viewport: UPRIGHT, hasTouch: true });
  await see(page, "[end]");
  await fitsAt(page, UPRIGHT);
  await fitsAt(page, SIDEWAYS);
  await buttonOf(page, "[1]").dblclick();
  await buttonOf(page, "[7]").waitFor({ state: "detached" });
  await buttonOf(page, "[concede]").dblclick();
  await see(page, "Give this game to the other player?");
  assert.deepEqual([await count(site, "placeCard"), await count(site, "concede")], [1, 0]);
  await buttonOf(page, "[give up]").click();
  await see(page, /wins in round 7.*Games: ada 0, bob 1/);
});

test("rogue says that its hero is shared", async (t) => {
  const site = await serve(t, "rogue");
  await see(await site.openAs("ada"), "Everyone in this world moves the same hero.");
});

test("cram tells players what the game master did, and cuts a long name", async (t) => {
  const site = await serve(t, "cram"), page = await site.openAs("ada");
  await see(page, "The Oracle awaits");
  await site.send({ type: "say", text: "add Bartholomew_the_Unready 6 PHY 4 MEN 5 VIT 5 LUC Martial Lore" });
  await see(page, "game master> add Bartholomew_the_Unready");
  await buttonOf(page, "Bartholomew_the…").waitFor();
});

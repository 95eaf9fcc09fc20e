import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { OPERATOR, Site, buttonOf, goTo, groupOf, see, until } from "./harness.js";
import { clickCell, yard } from "./yard.js";

const MARKUP = "<img src=x>";
const METRIC = { "yard/scripts/score.lua": `sandbox.metric("score", function() return { ada = 7 } end)` };

/** Ada mines two logs and crafts one into pegs. Then the other player takes the pies from the box, at seq 26. */
async function playedYard(t) {
  const site = await Site.for(t, yard(METRIC));
  await site.send(
    { type: "join", actor: "ada" }, { type: "join", actor: MARKUP }, { type: "mine", actor: "ada", at: [3, 1] },
    { type: "tick", repeat: 20 }, { type: "mine", actor: "ada", at: [1, 1] },
    { type: "craft", actor: "ada", recipe: "peg", put_away: true });
  await site.call(`POST worlds/main/requests?as=${encodeURIComponent(MARKUP)}`, { type: "loot", container: "box", index: 1 });
  return site;
}

/** Waits until some elements have just these texts, leaving out their spaces. */
const seeAll = (elements, texts) => until(async () =>
  String(await elements.allTextContents()).replaceAll(" ", "") === String(texts).replaceAll(" ", ""));

test("statistics sort, filter, download and chart, with names as text", async (t) => {
  const site = await playedYard(t);
  const page = await site.open(`#token=${OPERATOR}&tab=stats`);
  const table = page.getByRole("table", { name: "Holdings" });
  await seeAll(table.getByRole("link"), ["ada", MARKUP, "box"]);
  await buttonOf(table, "Pick").click();
  await seeAll(table.getByRole("link"), ["box", MARKUP, "ada"]);
  await page.getByLabel("Items", { exact: true }).fill("pie, log");
  await seeAll(table.getByRole("link"), [MARKUP, "ada"]);
  await seeAll(table.locator(".totals td"), [3, 2, 1]);
  const [download] = await Promise.all([page.waitForEvent("download"), buttonOf(page, "Download CSV").click()]);
  assert.deepEqual((await text(await download.createReadStream())).trim().split(/\r?\n/).sort(),
    [`20,player,'${MARKUP},pie,2`, "20,player,ada,log,1", "tick,kind,holder,item,count"]);

  await buttonOf(page, "Over time").click();
  await see(page, "Seq 0 to 26.");
  const legendOf = (title) => page.getByRole("figure").filter({ hasText: title }).locator("tr");
  await seeAll(legendOf("Totals"), ["Tick 20", "Pie 2", "Log 1"]);
  await seeAll(legendOf("Holders of"), ["Tick 20", "Chest box 0", `${MARKUP} 2`]);
  await seeAll(legendOf("yard:score"), ["Tick 20", "ada 7"]);
  assert.equal(await page.locator("img[src=x]").count(), 0);

  await buttonOf(page, "Sources and sinks").click();
  await page.getByRole("row", { name: "Log mine +2 craft −1 +1" }).waitFor();
  await goTo(page, "mine");
  await see(page, "2 matches.");
});

test("a chest's history says who emptied it, and a click on a cell shows its own", async (t) => {
  const site = await playedYard(t);
  const page = await site.open(`#token=${OPERATOR}&tab=stats`);
  const contents = page.getByRole("region", { name: "Contents" });
  const matches = groupOf(page, "Matches").getByRole("button");
  await page.getByRole("link", { name: "box", exact: true }).click();
  await see(page, "1 match.");
  assert.match(await matches.textContent(), /^operatoras <img src=x>.*\d\d:\d\d:\d\dloot .*seq 26/);
  await seeAll(contents.locator(".chip"), ["1 Bench", "1 Pick"]);
  await page.getByRole("slider").fill("2");
  await see(contents, "2 Pie");

  await clickCell(page, [3, 1]);
  await see(contents, "Log");
  await matches.filter({ hasText: "mine" }).click();
  await see(page, "Seq 3 of 26");
  await see(contents, "No block");

  await page.getByText("History: cell [3, 1]").click();
  await buttonOf(page, "Clear").click();
  await page.getByLabel("Player", { exact: true }).fill("ada");
  await page.getByLabel("Item", { exact: true }).fill("peg");
  await page.getByLabel("Since").fill("2001-01-01T00:00");
  await buttonOf(page, "Find").click();
  await matches.filter({ hasText: "craft" }).waitFor();
  await page.goBack();
  await see(contents, "Cell [3, 1]");
});

test("a long search and a long scan can be stopped", async (t) => {
  const site = await playedYard(t);
  const page = await site.open(`#token=${OPERATOR}&tab=stats`);
  // The search's first page is cut short, and its second and the scan are never answered.
  await page.route(/\/search\?/, (route) =>
    route.request().url().includes("cursor") || route.fulfill({ json: { first: 1, last: 26, matches: [], cursor: 13 } }));
  await page.route(/every=/, () => {});
  await buttonOf(page, "Over time").click();
  await buttonOf(page, "Stop").click();
  await see(page, "Stopped.");

  await buttonOf(page, "Holdings").click();
  await goTo(page, "ada");
  await see(page, "Searching: 50%");
  await buttonOf(page, "Stop").click();
  await see(page, "0 matches in 50% of the range.");
  await page.unrouteAll();
  await buttonOf(page, "Find more").click();
  await see(page, "2 matches.");
});

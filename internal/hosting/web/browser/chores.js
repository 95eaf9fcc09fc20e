import assert from "node:assert/strict";
import { test } from "node:test";
import { OPERATOR, Site, buttonOf, press, see } from "./harness.js";

const worlds = async (site) => (await site.call("GET worlds")).worlds.map(({ name }) => name);
const dialogOf = (page, name) => page.getByRole("dialog", { name });

test("the operator creates and removes worlds, and a double click acts once", async (t) => {
  const site = await Site.for(t), page = await site.open();
  site.expectsFailedCalls = true;
  let creations = 0;
  page.on("request", (request) => request.method() === "POST" && request.url().endsWith("/worlds") && creations++);
  const create = async () => {
    await buttonOf(page, "New world").dblclick();
    await page.getByLabel("Game").selectOption("rogue");
    assert.equal(await page.getByRole("dialog").count(), 1);
    await page.getByLabel("Seed").fill("7");
    await buttonOf(page, "Create").dblclick();
    await page.getByRole("heading", { name: "Rogue" }).waitFor();
  };
  await see(page, "at 20, 8");
  await create();
  await site.call("POST worlds", { name: "twin", game: "rogue", seed: 7 });
  assert.deepEqual(await site.call("GET worlds/rogue/state?at=0"), await site.call("GET worlds/twin/state?at=0"));

  await site.call("DELETE worlds/rogue?confirm=rogue");
  await see(page, "There is no world");
  await create();
  assert.equal(creations, 2);

  await page.getByLabel("World", { exact: true }).selectOption("Manage worlds…");
  await buttonOf(page, "Remove rogue").dblclick();
  await dialogOf(page, "Remove rogue?").waitFor();
  assert.deepEqual(await worlds(site), ["main", "rogue", "twin"]);
  await buttonOf(page, "Remove for good").dblclick();
  await buttonOf(page, "Remove rogue").waitFor({ state: "detached" });
  assert.deepEqual(await worlds(site), ["main", "twin"]);
  await see(page, "at 20, 8");
});

test("Down in the list of worlds neither switches world nor makes a move", async (t) => {
  const site = await Site.for(t);
  await site.call("POST worlds", { name: "rogue", game: "rogue" });
  const page = await site.open();
  await see(page, "at 20, 8");
  await page.getByLabel("World", { exact: true }).focus();
  await press(page, "ArrowDown", "ArrowDown");
  assert.ok(!page.url().includes("rogue"));
  await press(page, "Enter");
  await page.getByRole("heading", { name: "Rogue" }).waitFor();
  await press(page, "ArrowRight");
  await see(page, "Turn 1");
  assert.deepEqual((await site.requests()).filter(({ type }) => type === "move" || type === "step"), []);
});

test("the operator lists invitations, gives and takes roles, and takes a program out", async (t) => {
  const site = await Site.for(t);
  await site.call("POST worlds/main/tokens", { player: "ada" });
  await site.send({ type: "join", actor: "bot" });
  const page = await site.open(), roles = async () => (await site.call("GET worlds/main/view?as=bot")).you.roles;
  await see(page, "at 20, 8");
  await buttonOf(page, "Players").dblclick();
  await see(page.getByRole("listitem").filter({ hasText: "ada" }), "Has not joined yet · 1 link");
  await page.getByLabel("Invite a player").fill("ada");
  await buttonOf(page, "Make a link").dblclick();
  await see(page, "Has not joined yet · 2 links");

  await buttonOf(page, "Give a role: bot").click();
  await page.getByLabel("Role", { exact: true }).fill("admin");
  await press(page, "Enter");
  await dialogOf(page, "Give bot a role").waitFor({ state: "detached" });
  assert.deepEqual(await roles(), ["admin"]);
  await buttonOf(page, "Take the role admin from bot").click();
  await page.getByText("admin ×").waitFor({ state: "detached" });
  assert.equal(await roles(), undefined);
  await buttonOf(page, "Take out: bot").click();
  await see(page, "Has left · no link");
  await see(page, "Has not joined yet · 2 links");
});

test("a link asks before it replaces the tab's session", async (t) => {
  const site = await Site.for(t), page = await site.open();
  site.expectsFailedCalls = true;
  const { token } = await site.call("POST worlds/main/tokens", { player: "ada" });
  await see(page, "at 20, 8");
  await page.goto(`${site.url}/#token=wrong`);
  await see(page, "That link does not work.");
  await page.goto(`${site.url}/#token=${token}`);
  await see(page, "This tab is signed in as the operator. The link signs it in as ada in main");
  await buttonOf(page, "Cancel").click();
  assert.equal(await page.evaluate(() => sessionStorage.getItem("token")), OPERATOR);

  await page.goto("about:blank");
  await page.goto(`${site.url}/#token=${token}`);
  await buttonOf(page, "Switch").click();
  await see(page.getByRole("banner"), "ada");
});

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Site, buttonOf, goTo, press, see, until } from "./harness.js";
import { Wire } from "./wire.js";
import { yard } from "./yard.js";

const moves = async (site) => (await site.requests()).filter(({ type }) => type === "move").map(({ at }) => at);

test("play goes on across a crash, with no gap and no doubled move", async (t) => {
  const options = yard(), site = await Site.for(t, options);
  site.expectsFailedCalls = true;
  await site.send({ type: "join", actor: "bob" });
  const page = await site.open();
  await see(page, "Playing with bob");

  let blocked = false;
  await page.routeWebSocket(/events/, (socket) => (blocked ? socket.close() : socket.connectToServer()));
  await page.reload(); // which a route for WebSockets needs
  await see(page, "at 2, 1");
  await press(page, "ArrowRight", "ArrowRight");
  await see(page, "at 3, 1");

  blocked = true;
  await site.kill();
  await see(page, "Reconnecting…");
  await press(page, "ArrowRight");
  await site.start(options.args);
  await site.send({ type: "mine", actor: "bob", at: [1, 1] });
  blocked = false;
  await see(page, "bob mined Log");
  await see(page, "at 4, 1");
  await see(page, "Live");
  assert.deepEqual(await moves(site), [[3, 1], [4, 1]]);

  await site.kill();
  rmSync(join(site.folder, "sandbox-data"), { recursive: true });
  await site.start(options.args);
  await see(page, "You are not in the world."); // its seq is unknown there, so the page starts afresh
});

test("a move whose answer is lost is made once, on the map and in the console", async (t) => {
  const site = await Site.for(t);
  site.expectsFailedCalls = true;
  const page = await site.openAs("ada");
  let lost = 0;
  const spoiled = new Set();
  await page.route(/requests$|console$/, async (route) => {
    const { request_id: id, key, type } = route.request().postDataJSON();
    if ((!key && type !== "move") || spoiled.has(id)) return route.continue();
    spoiled.add(id);
    await route.fetch();
    await (lost++ % 2 ? route.abort() : route.fulfill({ status: 503, json: { error: "try again" } }));
  });
  await see(page, "at 20, 8");
  await press(page, "ArrowUp", "ArrowUp");
  await see(page, "at 20, 6");
  await see(page, "Live");
  await goTo(page, "Console");
  await see(page, "ada at 20, 6");
  await press(page, "ArrowUp", "ArrowRight");
  await see(page, "ada at 21, 5");
  assert.equal(lost, 4);
  assert.deepEqual(await moves(site), [[20, 7], [20, 6], [20, 5], [21, 5]]);
});

test("a connection that hangs without closing shows, with what is waiting", async (t) => {
  const site = await Site.for(t, { args: ["--grace", "1h"] }), wire = await Wire.to(t, site);
  site.expectsFailedCalls = true;
  const page = await site.openAs("ada"), bar = page.getByRole("banner");
  await see(page, "at 20, 8");
  wire.hold();
  await press(page, "ArrowUp");
  await see(bar, "1 waiting");
  wire.release();
  await see(page, "at 20, 7");
  await see(bar, "Live");
  assert.deepEqual(await moves(site), [[20, 7]]);

  wire.hold(); // and now nobody presses a key
  await see(bar, "No answer…");
  await see(bar, "Reconnecting…");
  await site.send({ type: "join", actor: "bob" });
  wire.release();
  await see(page, "Playing with bob");
  await see(bar, "Live");
});

test("the page plays behind TLS and a proxy, below a path", async (t) => {
  const site = Object.assign(new Site(), { url: process.env.SITE_BEHIND_PROXY, front: process.env.PROXY });
  t.after(() => site.close());
  const page = await site.open(undefined, { ignoreHTTPSErrors: true }); // the test's certificate is its own
  await buttonOf(page, "Players").click();
  await page.getByLabel("Invite a player").fill("ada");
  await press(page, "Enter");
  const link = await page.getByLabel("Link for ada").inputValue();
  assert.match(link, /^https:\/\/127\.0\.0\.1:\d+\/games\/blocks\/#token=/);
  const ada = await site.open(new URL(link).hash, { beside: page });
  await see(ada, "Playing with operator");
  await press(ada, "ArrowUp");
  await see(ada, "at 20, 7");
  await see(ada.getByRole("banner"), "Live");
  await ada.close();
  await until(async () => !(await site.call("GET worlds/main")).players.includes("ada"));
  assert.deepEqual(site.faults, []);
});

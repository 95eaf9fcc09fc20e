import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Site, goTo, press, see } from "./harness.js";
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

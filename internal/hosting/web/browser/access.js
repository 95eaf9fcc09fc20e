import assert from "node:assert/strict";
import { test } from "node:test";
import { OPERATOR, Site, buttonOf, goTo, groupOf, press, see } from "./harness.js";
import { YARD, yard } from "./yard.js";

const MARKUP = "<img src=x onerror=alert(1)>";

test("the operator signs in, invites a player, and revokes them", async (t) => {
  const site = await Site.for(t, yard());
  site.expectsFailedCalls = true;
  const page = await site.open("");
  await page.getByLabel("Token").fill("wrong");
  await press(page, "Enter");
  await see(page.getByRole("alert"), "token");
  await page.getByLabel("Token").fill(OPERATOR);
  await press(page, "Enter");
  await see(page, "at 2, 1");

  await buttonOf(page, "Players").click();
  await page.getByLabel("Invite a player").fill("ada");
  await press(page, "Enter");
  const { hash } = new URL(await page.getByLabel("Link for ada").inputValue());
  const ada = await site.open(hash, { beside: page });
  await see(ada, "Playing with operator");
  assert.equal(new URL(ada.url()).hash, "#world=main");
  assert.deepEqual(await ada.getByRole("link").allTextContents(), ["Play", "Console", "Content"]);
  await goTo(ada, "Content");
  await ada.getByRole("heading", { name: "Bench" }).waitFor();
  assert.equal(await ada.getByText("all.toml").count(), 0);

  await buttonOf(page, "Revoke: ada").click();
  await page.getByLabel("The reason").fill(MARKUP);
  await press(page, "Enter");
  await see(ada.getByRole("alert"), `The operator has revoked this token: ${MARKUP}`);
  await page.getByText("Playing with ada").waitFor({ state: "detached" });
  for (const token of [OPERATOR, new URLSearchParams(hash.slice(1)).get("token")]) assert.ok(!site.log.includes(token));
});

test("names that look like markup are shown as text", async (t) => {
  const site = await Site.for(t, yard({ "yard/items/all.toml": YARD["yard/items/all.toml"].replace('"Log"', `"${MARKUP}"`) }));
  await site.send({ type: "join", actor: MARKUP });
  const page = await site.open();
  const seeAsText = async (scope, text) => {
    await see(scope, text);
    assert.equal(await page.locator("img[src=x], [onerror]").count(), 0);
  };
  await seeAsText(page, `Playing with ${MARKUP}`);
  await site.send({ type: "mine", actor: MARKUP, at: [3, 1] });
  await seeAsText(page, `${MARKUP} mined ${MARKUP}`);

  await buttonOf(page, "As operator").click();
  await page.getByLabel("Player", { exact: true }).fill(MARKUP);
  await press(page, "Enter");
  await buttonOf(groupOf(page, "Bag"), MARKUP).click();
  await seeAsText(page.getByRole("region", { name: "Hand" }), MARKUP);

  await goTo(page, "Console");
  await page.getByLabel("Command").fill(JSON.stringify({ type: "inspect", target: `${MARKUP}?` }));
  await press(page, "Enter");
  await seeAsText(page.getByRole("log"), `${MARKUP}?`);
  await buttonOf(page, "Players").click();
  await seeAsText(page.getByRole("dialog"), MARKUP);
  await press(page, "Escape");
  await goTo(page, "Inspect");
  await seeAsText(groupOf(page, MARKUP), `1 ${MARKUP}`);
  await goTo(page, "Content");
  await seeAsText(groupOf(page, "Items"), MARKUP);
  await seeAsText(page, `name = "${MARKUP}"`);
});

test("a cookie of the host program's does in place of a token", async (t) => {
  const site = Object.assign(new Site(), { url: process.env.SITE_WITH_ACCOUNTS, expectsFailedCalls: true });
  t.after(() => site.close());
  const page = await site.open("");
  await page.getByLabel("Token").waitFor();
  await page.context().addCookies([{ name: "user", value: "ada", url: site.url }]);
  await page.reload();
  await see(page.getByRole("banner"), "Live");
  await see(page.getByRole("banner"), "ada");
  assert.equal(await page.getByRole("button", { name: "Sign out" }).count(), 0);
  assert.deepEqual(site.faults, []);
});

// Real servers and a real Chromium for the tests. SANDBOXCTL and CHROMIUM name the two programs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const OPERATOR = "operator-token-of-the-tests";
const PATIENCE_MS = 60_000; // only a failing test waits this long

let launched;

export async function closeBrowser() {
  await (await launched)?.close();
}

/** A server on loopback with its own folder, and the pages that are open on it. */
export class Site {
  folder = mkdtempSync(join(tmpdir(), "sandboxctl-page-"));
  url = "";
  /** Where pages are opened, if something stands between them and the server. */
  front = "";
  log = "";
  /** Errors in the pages, and calls that they should never make. */
  faults = [];
  /** Whether the test itself makes calls fail, which Chromium logs. */
  expectsFailedCalls = false;
  #contexts = [];
  #process;

  /** Starts a site for one test, which fails if a page has a fault. */
  static async for(t, { files = {}, args = [] } = {}) {
    const site = new Site();
    t.after(async () => {
      await site.close();
      assert.deepEqual(site.faults, []);
    });
    site.write(files);
    await site.start(args);
    return site;
  }

  write(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), text);
    }
  }

  /** Starts a process, at the same address as any before it. It does not tick unless the arguments say so. */
  async start(args = []) {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    this.#process = spawn(process.env.SANDBOXCTL, ["serve", "--listen", listen, "--tick-rate", "0", "--log-level", "debug", ...args],
      { cwd: this.folder, env: { ...process.env, SANDBOXCTL_TOKEN: OPERATOR } });
    this.#process.stderr.on("data", (text) => (this.log += text));
    for await (const line of createInterface(this.#process.stdout)) return void (this.url = line.match(/http:\/\/[^/]+/)[0]);
    assert.fail(`the server did not start: ${this.log}`);
  }

  async kill() {
    if (this.#process?.exitCode === null && this.#process.kill("SIGKILL")) await once(this.#process, "exit");
    this.#process = undefined;
  }

  async close() {
    await Promise.all(this.#contexts.map((context) => context.close()));
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** Makes a call as the operator, such as "GET worlds", which must succeed. */
  async call(line, body) {
    const [method, path] = line.split(" ");
    const headers = { Authorization: `Bearer ${OPERATOR}`, Connection: "close" };
    const response = await fetch(`${this.url}/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    const answer = await response.json();
    assert.ok(response.ok, answer.error);
    return answer;
  }

  /** Sends requests to the world "main", none of which may be rejected. */
  async send(...requests) {
    const reply = await this.call("POST worlds/main/requests", requests);
    assert.deepEqual(reply.results.filter(({ ok }) => !ok), []);
    return reply;
  }

  /** Returns the inputs of a world that are not ticks. */
  async requests(world = "main") {
    return (await this.call(`GET worlds/${world}/history?limit=1000`)).inputs.map(({ request }) => request);
  }

  async openAs(player, { world = "main", ...options } = {}) {
    const { token } = await this.call(`POST worlds/${world}/tokens`, { player });
    return this.open(`#token=${token}`, options);
  }

  /** Opens the page in a browser profile of its own, or with `beside` in another tab of a page's. */
  async open(fragment = `#token=${OPERATOR}`, { beside, ...options } = {}) {
    launched ??= chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
    const context = beside?.context() ?? await (await launched).newContext({ reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    this.#contexts.push(context);
    const page = await context.newPage();
    const root = this.front || this.url;
    const checkURL = (url) => {
      const { host, search, protocol } = new URL(url);
      if (protocol !== "data:" && (host !== new URL(root).host || search.includes("token"))) this.faults.push(`called ${url}`);
    };
    page.on("request", (request) => checkURL(request.url()));
    page.on("websocket", (socket) => checkURL(socket.url()));
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("dialog", (dialog) => this.faults.push(`a script opened ${dialog.type()}`));
    page.on("console", (message) => {
      const expected = this.expectsFailedCalls && /^(Failed to load resource|WebSocket )/.test(message.text());
      if (message.type() === "error" && !expected) this.faults.push(message.text());
    });
    await page.goto(`${root}/${fragment}`);
    return page;
  }
}

/** Waits until some text is shown, within a page or a part of one. */
export const see = (scope, text) => scope.getByText(text).first().waitFor();

/** Waits until a condition holds. */
export async function until(condition) {
  for (const started = Date.now(); !(await condition()); await sleep(20)) {
    assert.ok(Date.now() - started < PATIENCE_MS, `this never held: ${condition}`);
  }
}

export const buttonOf = (scope, name) => scope.getByRole("button", { name }).first();

export const groupOf = (scope, name) => scope.getByRole("group", { name, exact: true });

export const goTo = (page, name) => page.getByRole("link", { name }).click();

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

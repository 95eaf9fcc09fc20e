// Runs every test in one process, so that they share one Chromium. `go test ./internal/hosting/web` starts it.
import { after, describe } from "node:test";
import { closeBrowser } from "./harness.js";

const FILES = [
  "presence", "connection", "actions", "games", "screens", "access", "chores", "console", "content", "inspect", "mods", "play",
  "statistics",
];

// Each test has its own server and profile, and spends much of its time waiting.
describe("the page", { concurrency: 2 }, async () => {
  for (const name of FILES) await import(`./${name}.js`);
});

after(closeBrowser);

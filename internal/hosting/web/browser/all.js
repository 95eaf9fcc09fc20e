// Runs every test in one process, so that they share one Chromium. `go test ./internal/hosting/web` starts it.
import { after } from "node:test";
import "./access.js";
import "./chores.js";
import "./actions.js";
import "./connection.js";
import "./console.js";
import "./content.js";
import "./games.js";
import "./inspect.js";
import "./mods.js";
import "./play.js";
import "./presence.js";
import "./screens.js";
import { closeBrowser } from "./harness.js";

after(closeBrowser);

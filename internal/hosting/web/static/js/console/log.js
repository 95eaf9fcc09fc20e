import { saved } from "../shell/address.js";
/** @import { Link } from "../net/link.js" */
/** @import { Span } from "../types.js" */

const MAX_LINES = 300;
const MAX_SAVED = 64 << 10; // characters of JSON

/** What a player's console has said in one world. The browser's tab keeps it across reloads. */
export class Log {
  /** @type {Span[][]} */
  lines = [];
  /** What the console said when it last started, as JSON. @type {string[]} */
  #greeting = [];

  /** @param {Link} link @param {AbortSignal} signal */
  constructor(link, signal) {
    this.link = link;
    this.name = `log ${JSON.stringify([link.world, link.player, link.role])}`;
    const kept = JSON.parse(saved.get(this.name) || "null");
    // A world that is behind the log, or has another console, is a new one of the same name.
    if (kept && kept.seq <= (link.stream.seq ?? 0) && kept.pack === link.catalog.content.console) {
      this.lines = kept.lines;
      this.#greeting = kept.greeting;
    }
    addEventListener("pagehide", () => this.#save(), { signal });
    signal.addEventListener("abort", () => this.#save());
  }

  /** @param {Span[][]} lines */
  add(lines) {
    this.lines = [...this.lines, ...lines].slice(-MAX_LINES);
  }

  /** Adds what the console says on starting, unless it only repeats itself. @param {Span[][]} lines */
  greet(lines) {
    const before = this.#greeting;
    this.#greeting = lines.slice(-MAX_LINES).map((line) => JSON.stringify(line));
    this.add(lines.filter((line) => !before.includes(JSON.stringify(line))));
  }

  #save() {
    const { stream, catalog } = this.link;
    let room = MAX_SAVED;
    /** @param {unknown} value */
    const fits = (value) => (room -= JSON.stringify(value).length) >= 0;
    const lines = this.lines.toReversed().filter(fits).reverse(), greeting = this.#greeting.filter(fits);
    saved.set(this.name, JSON.stringify({ seq: stream.seq ?? 0, pack: catalog.content.console, lines, greeting }));
  }
}

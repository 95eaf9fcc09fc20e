import { drawText, plainText } from "../console/text.js";
import { h, render } from "../dom.js";
/** @import { Span } from "../types.js" */

const LINES = 6;
const KEPT_LINES = 200;
const LINE_MS = 10_000;
const ASIDE_MS = 4000;

/** The latest few things that happened, over the map. While the chat is open it shows all that it has kept. */
export class Feed {
  element = h("div", { class: "feed nodes", role: "log", "aria-label": "What happened" });
  /** @type {{spans: Span[], bad: boolean, times: number, until: number}[]} */
  #lines = [];
  #expanded = false;
  #aside = "";
  #asideTimer = 0;

  /** @param {string} text @param {boolean} [bad] */
  say(text, bad = false) {
    this.show([{ text }], bad);
  }

  /** @param {Span[]} spans @param {boolean} [bad] */
  show(spans, bad = false) {
    const last = this.#lines.at(-1), repeats = last && last.until > performance.now() && plainText(last.spans) === plainText(spans);
    const times = repeats ? last.times + 1 : 1;
    if (repeats) this.#lines.pop();
    this.#lines = [...this.#lines, { spans, bad, times, until: performance.now() + LINE_MS }].slice(-KEPT_LINES);
    this.#draw();
    setTimeout(() => this.#expanded || this.#draw(), LINE_MS + 50);
  }

  /** Shows something of little weight. All such share one line, so that they push nothing else out. @param {string} text */
  mention(text) {
    this.#aside = text;
    clearTimeout(this.#asideTimer);
    if (text) this.#asideTimer = setTimeout(() => this.mention(""), ASIDE_MS);
    if (!this.#expanded) this.#draw();
  }

  /** @param {boolean} expanded */
  expand(expanded) {
    this.#expanded = expanded;
    this.element.classList.toggle("expanded", expanded);
    this.#draw();
  }

  #draw() {
    const shown = this.#expanded ? this.#lines : this.#lines.slice(-LINES).filter(({ until }) => until > performance.now());
    render(this.element, [
      !this.#expanded && this.#aside !== "" && h("p", { class: "dim" }, this.#aside),
      shown.map(({ spans, bad, times }) => h("p", { class: bad && "rejected" }, drawText(spans), times > 1 && ` ×${times}`)),
    ]);
    this.element.scrollTop = this.element.scrollHeight;
  }
}

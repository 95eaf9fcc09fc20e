import { h, render } from "../dom.js";

const LINES = 5;
const LINE_MS = 8000;

/** The latest few things that happened, over the map. */
export class Feed {
  element = h("div", { class: "feed", role: "log", "aria-label": "What happened" });
  /** @type {{text: string, bad: boolean, times: number, until: number}[]} */
  #lines = [];

  /** @param {string} text @param {boolean} [bad] */
  say(text, bad = false) {
    const times = this.#lines.at(-1)?.text === text ? (this.#lines.pop()?.times ?? 0) + 1 : 1;
    this.#lines = [...this.#lines, { text, bad, times, until: performance.now() + LINE_MS }].slice(-LINES);
    this.#draw();
    setTimeout(() => this.#draw(), LINE_MS + 50);
  }

  #draw() {
    this.#lines = this.#lines.filter(({ until }) => until > performance.now());
    render(this.element, this.#lines.map(({ text, bad, times }) =>
      h("p", { class: bad && "rejected" }, text, times > 1 && !bad && ` ×${times}`)));
  }
}

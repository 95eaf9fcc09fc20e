import { button, h, render } from "../dom.js";
import { keyLabel } from "./keys.js";

/** @typedef {{start?: boolean, key?: string, line?: string, use?: import("../types.js").Control}} Input */

const MAX_WAITING = 32;
const PATIENCE_MS = 400; // inputs that are answered sooner never show
const LONGEST_LABEL = 40;

/** @param {Input} input */
function labelOf({ start, key, line }) {
  if (key !== undefined) return keyLabel(key);
  if (line !== undefined) return `“${line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL)}…` : line}”`;
  return start ? "the start" : "a click";
}

/** Names inputs in order, and counts those that repeat. @param {Input[]} inputs */
export function listInputs(inputs) {
  /** @type {{label: string, count: number}[]} */
  const runs = [];
  for (const label of inputs.map(labelOf)) {
    const last = runs.at(-1);
    if (last?.label === label) last.count++;
    else runs.push({ label, count: 1 });
  }
  return runs.map(({ label, count }) => (count > 1 ? `${label} ×${count}` : label)).join(", ");
}

/** A console's inputs that have no answer yet. It shows them once they are late, along with those that were not sent. */
export class Outbox {
  element = h("div", { class: "outbox row", role: "status", "aria-label": "Unanswered input", hidden: true });

  /** The one that the server may have by now. @type {Input | undefined} */
  #sent;
  /** @type {Input[]} */
  #waiting = [];
  /** The latest of those that will never be sent. @type {Input[]} */
  #dropped = [];
  #droppedCount = 0;
  #late = false;
  #timer = 0;

  get unanswered() {
    return this.#sent ? [this.#sent, ...this.#waiting] : this.#waiting;
  }

  /**
   * Reports whether the input will be sent. Without a connection only one may wait, since the player cannot see what it will lead to.
   * @param {Input} input @param {boolean} connected
   */
  add(input, connected) {
    const unanswered = this.unanswered.length, fits = unanswered < (connected ? MAX_WAITING : 1);
    if (unanswered === 0) {
      this.#dropped = [];
      this.#droppedCount = 0;
      this.#timer = setTimeout(() => this.#showLate(true), PATIENCE_MS);
    }
    if (fits) this.#waiting.push(input);
    else this.#drop([input]);
    this.#draw();
    return fits;
  }

  /** Returns the next input, if there is one. It stays unanswered until `settle`. */
  take() {
    this.#sent = this.#waiting.shift();
    return this.#sent;
  }

  settle() {
    this.#sent = undefined;
    if (this.#waiting.length === 0) clearTimeout(this.#timer);
    this.#showLate(this.#late && this.#waiting.length > 0);
  }

  /** Gives up the inputs that have not been sent. */
  cancel() {
    this.#drop(this.#waiting.splice(0));
    this.#draw();
  }

  /** @param {Input[]} inputs */
  #drop(inputs) {
    this.#dropped = [...this.#dropped, ...inputs].slice(-MAX_WAITING);
    this.#droppedCount += inputs.length;
  }

  /** @param {boolean} late */
  #showLate(late) {
    this.#late = late;
    this.#draw();
  }

  #draw() {
    const late = this.#late && this.unanswered.length > 0, unnamed = this.#droppedCount - this.#dropped.length;
    this.element.hidden = !late && this.#droppedCount === 0;
    render(this.element,
      late && h("span", {}, `Waiting for the server: ${listInputs(this.unanswered)}`),
      late && this.#waiting.length > 0 && button(this.#sent ? "Cancel the rest" : "Cancel", () => this.cancel(), { class: "small" }),
      this.#droppedCount > 0 && h("span", { class: "bad" },
        `Not sent: ${listInputs(this.#dropped)}`, unnamed > 0 && ` and ${unnamed} more`));
  }
}

import { button, h, isTaken, render } from "../dom.js";
import { Refusal } from "../net/api.js";
import { toast } from "../shell/notices.js";
import { coalesce } from "../tasks.js";
import { messageOf } from "../words.js";
import { binds, keyButtons, keyName, showHelp } from "./keys.js";
import { Log } from "./log.js";
import { drawScreen, roomIn } from "./nodes.js";
import { Outbox, listInputs } from "./outbox.js";
import { clickedInput } from "./text.js";
/** @import { Link } from "../net/link.js" */
/** @import { Frame } from "../types.js" */
/** @import { Input } from "./outbox.js" */

const CALL_GAP_MS = 25; // keeps well within a player's 100 calls a second
const CLOCK_MS = 500; // between redraws while only time passes

/**
 * The state that each link's console was left in, from which it hears what happened while another tab was shown.
 * @type {WeakMap<Link, string>}
 */
const states = new WeakMap();

/** Plays any pack's console. It knows nothing of the game but the frames that the server sends. */
class Console {
  #heading = h("div", { class: "row heading" });
  #screen = h("div", { class: "screen", tabindex: 0, role: "application", "aria-label": "Screen" });
  #buttons = h("div", { class: "bindings" });
  #prompt = h("span", { "aria-hidden": true });
  #field = h("input", { "aria-label": "Command", autocomplete: "off", autocapitalize: "none", spellcheck: "false" });
  #form = h("form", { class: "prompt", hidden: true }, this.#prompt, this.#field, h("button", {}, "Send"));
  #outbox = new Outbox();
  element = h("div", { class: "console card" }, this.#heading, this.#outbox.element, this.#screen, this.#form, this.#buttons);

  /** @type {Frame | undefined} */
  #frame;
  #log;
  /** @type {string[]} */
  #typed = [];
  #recalled = 0;

  /** @param {Link} link @param {AbortSignal} signal */
  constructor(link, signal) {
    this.link = link;
    this.signal = signal;
    this.#log = new Log(link, signal);
    this.update = coalesce(() => this.#call(), CALL_GAP_MS, signal);
    link.changed.listen(signal, this.update);
    const timer = setInterval(() => this.#frame && (link.stream.seq ?? 0) > this.#frame.seq && this.update(), CLOCK_MS);
    const sizes = new ResizeObserver(this.update);
    sizes.observe(this.#screen);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      sizes.disconnect();
      const lost = this.#outbox.unanswered.filter(({ start }) => !start);
      if (lost.length > 0) toast(`The console closed with no answer to ${listInputs(lost)}.`, "bad");
    });
    addEventListener("keydown", (event) => this.#takeKey(event), { signal });
    this.#screen.onclick = (event) => {
      const input = clickedInput(event);
      if (!input) return;
      this.give(input);
      if (this.#frame?.prompt !== undefined && matchMedia("(hover)").matches) this.#field.focus();
    };
    this.#buttons.onmousedown = (event) => event.preventDefault(); // the keyboard stays with the game
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#submitLine();
    };
  }

  /** Reports whether the input will be sent. @param {Input} input */
  give(input) {
    const taken = this.#outbox.add(input, this.link.stream.live);
    this.update();
    return taken;
  }

  /** Sends the next input, or with none draws again. Each call carries the state that the last one left. */
  async #call() {
    const input = this.#outbox.take(), prompt = this.#frame?.prompt;
    if (input?.line && prompt !== undefined) this.#log.add([[{ text: prompt + input.line, dim: true }]]);
    try {
      /** @type {Frame} */
      const frame = await this.link.console({ ...input, ...roomIn(this.#screen), state: states.get(this.link) }, this.signal);
      states.set(this.link, frame.state);
      if (input?.start) this.#log.greet(frame.said);
      else this.#log.add(frame.said);
      if (frame.quit) this.#log.add([[{ text: "The game has ended.", dim: true }]]);
      this.#draw(frame);
    } catch (error) {
      if (!input || !(error instanceof Refusal) || error.status === 401) throw error;
      toast(`The server refused ${listInputs([input])}. ${messageOf(error)}`, "bad");
      this.#outbox.cancel(); // they were meant to follow it
    } finally {
      this.#outbox.settle();
    }
    if (this.#outbox.unanswered.length > 0) this.update();
  }

  /** @param {Frame} frame */
  #draw(frame) {
    const first = !this.#frame;
    this.#frame = frame;
    render(this.#heading, h("h1", {}, frame.title), button("Help", () => showHelp(frame), { class: "quiet small" }));
    render(this.#buttons, keyButtons(frame, (key) => this.give({ key })));
    this.#form.hidden = !frame.lines;
    this.#prompt.textContent = frame.prompt ?? ":";
    drawScreen(this.#screen, frame.screen, { log: this.#log.lines, catalog: this.link.catalog, use: async (use) => this.give({ use }) });
    const types = frame.prompt !== undefined && matchMedia("(hover)").matches; // a phone's keyboard would hide the screen
    if (first && !document.querySelector("dialog")) (types ? this.#field : this.#screen).focus();
  }

  #submitLine() {
    const line = this.#field.value;
    if (line.trim() === "/help" && this.#frame) showHelp(this.#frame);
    else if (!this.give({ line })) return; // it stays in the field
    this.#field.value = "";
    if (line) this.#typed.push(line);
    this.#recalled = this.#typed.length;
    if (this.#frame?.prompt === undefined) this.#screen.focus();
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const frame = this.#frame, key = keyName(event), printable = [...event.key].length === 1;
    if (!frame) return;
    if (event.target === this.#field) return this.#takeKeyInField(event, frame);
    // Tab must be able to leave: the game gets it only on its own screen, and never with Shift.
    if (isTaken(event) || (key === "tab" && (event.shiftKey || event.target !== this.#screen))) return;
    if (printable && frame.prompt !== undefined) return this.#field.focus(); // which then gets the character
    if (binds(frame, key)) {
      if (!event.repeat || this.#outbox.unanswered.length === 0) this.give({ key }); // a held key waits for each answer
      this.#screen.focus({ preventScroll: true });
    } else if (key === ":" && frame.lines) {
      this.#field.focus();
    } else if (key === "?" || key === "F1") {
      showHelp(frame);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event @param {Frame} frame */
  #takeKeyInField(event, frame) {
    const key = keyName(event), types = [...event.key].length === 1 || key === "tab" || this.#field.value !== "";
    if (frame.prompt !== undefined && !types && binds(frame, key)) {
      this.give({ key });
    } else if (key === "up" || key === "down") {
      this.#recalled = Math.min(Math.max(this.#recalled + (key === "up" ? -1 : 1), 0), this.#typed.length);
      this.#field.value = this.#typed[this.#recalled] ?? "";
    } else if (key === "escape") {
      this.#screen.focus();
    } else {
      return;
    }
    event.preventDefault();
  }
}

/** @param {HTMLElement} root @param {Link} link @param {AbortSignal} signal */
export function showConsole(root, link, signal) {
  const game = new Console(link, signal);
  root.append(game.element);
  game.give({ start: true });
}

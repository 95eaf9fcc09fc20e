import { button, h, render } from "../dom.js";
import { Topic } from "../tasks.js";
/** @import { Hint } from "../types.js" */
/** @import { Additions } from "./additions.js" */

/** The line in which a player talks and types commands. The server completes and explains those. */
export class Chat {
  #field = h("input", {
    "aria-label": "Chat", placeholder: "Say something, or type / for commands", autocomplete: "off", enterkeyhint: "send",
  });
  #hintList = h("div", { class: "completions", role: "group", "aria-label": "Commands" });
  element = h("form", { class: "chat", hidden: true }, this.#hintList,
    h("div", {}, this.#field, h("button", { class: "primary" }, "Send"),
      button("×", () => this.close(), { "aria-label": "Close the chat" })));
  /** @type {Topic<boolean>} */
  toggled = new Topic();

  /** @type {Hint[]} */
  #hints = [];
  /** @type {string[]} */
  #sent = [];
  #recalled = 0;

  /** @param {Additions} additions @param {AbortSignal} signal */
  constructor(additions, signal) {
    this.additions = additions;
    additions.drawn.listen(signal, ({ hints }) => this.#drawHints(hints ?? []));
    this.#field.oninput = () => this.#set(this.#field.value);
    this.#field.onkeydown = (event) => this.#takeKey(event);
    this.#hintList.onmousedown = (event) => event.preventDefault(); // the field keeps the keyboard
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
  }

  /** @param {string} [start] takes the place of what was left in the line */
  open(start) {
    this.element.hidden = false;
    this.#field.focus();
    this.#set(start ?? this.#field.value);
    this.toggled.tell(true);
  }

  close() {
    this.element.hidden = true;
    this.#set("");
    this.toggled.tell(false);
  }

  /** @param {string} line */
  #set(line) {
    if (this.#field.value !== line) this.#field.value = line;
    this.additions.typing = line.startsWith("/") ? line : "";
    if (this.additions.typing) this.additions.redraw();
    else this.#drawHints([]);
  }

  /** @param {Hint[]} hints */
  #drawHints(hints) {
    this.#hints = this.additions.typing ? hints : [];
    render(this.#hintList, this.#hints.map(({ text, help, line }) =>
      button([h("code", {}, text), h("span", {}, help)], () => line && this.#set(line), { disabled: !line, tabindex: -1 })));
  }

  async #submit() {
    const chat = this.#field.value.trim();
    this.close();
    if (!chat) return;
    this.#recalled = this.#sent.push(chat);
    const answer = await this.additions.give({ chat });
    if (!answer) this.open(chat);
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const completed = this.#hints.find(({ line }) => line?.toLowerCase().startsWith(this.#field.value.toLowerCase()))?.line;
    if (event.key === "Escape") {
      this.close();
    } else if (event.key === "Tab" && completed) {
      this.#set(completed);
    } else if (step) {
      this.#recalled = Math.min(Math.max(this.#recalled + step, 0), this.#sent.length);
      this.#set(this.#sent[this.#recalled] ?? "");
    } else {
      return;
    }
    event.preventDefault();
  }
}

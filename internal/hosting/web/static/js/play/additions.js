import { binds, keyButtons, keyName } from "../console/keys.js";
import { drawNode } from "../console/nodes.js";
import { clickedInput, plainText } from "../console/text.js";
import { button, h, isTaken, render } from "../dom.js";
import { Topic, coalesce } from "../tasks.js";
/** @import { SlotRef, Stage } from "../console/controls.js" */
/** @import { Link } from "../net/link.js" */
/** @import { Control, Frame } from "../types.js" */
/** @import { Feed } from "./feed.js" */

/** @typedef {{start?: boolean, key?: string, chat?: string, use?: Control}} Input */

const REDRAW_GAP_MS = 100;
const CLOCK_MS = 250; // between redraws while only time passes
const MAX_WAITING = 4;

/** What packs add to the map: HUDs, a dialog and keys. It knows nothing of them but the frames that the server sends. */
export class Additions {
  hud = h("div", { class: "hud nodes", role: "region", "aria-label": "HUD" });
  dialog = h("div", { class: "pack-dialog nodes card", role: "dialog", tabindex: -1, hidden: true });
  keys = h("span", { class: "pack-keys" });
  /** @type {Topic<Frame>} */
  drawn = new Topic();
  /** The dialog has closed while it had the keyboard. @type {Topic} */
  closed = new Topic();
  /** A slot has been clicked with Shift. @type {Topic<SlotRef>} */
  shifted = new Topic();
  /** The line of chat so far. */
  typing = "";

  /** @type {Frame | undefined} */
  #frame;
  /** @type {Promise<unknown>} */
  #lastCall = Promise.resolve();
  #waiting = 0;

  /** @param {Link} link @param {Feed} feed @param {AbortSignal} signal */
  constructor(link, feed, signal) {
    this.link = link;
    this.feed = feed;
    this.signal = signal;
    this.redraw = coalesce(() => this.#call({}), REDRAW_GAP_MS, signal);
    link.loaded.listen(signal, this.redraw);
    link.changed.listen(signal, () => this.#frame?.follows && this.redraw());
    link.stream.updated.listen(signal, ({ events, you }) => {
      const cameOrWent = you !== undefined && Boolean(you) !== Boolean(this.#frame?.chat);
      if (cameOrWent || events.some(({ event }) => event === "open_dialog")) this.redraw();
    });
    const timer = setInterval(() => this.#frame?.follows && !document.hidden && this.redraw(), CLOCK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    addEventListener("keydown", (event) => this.#takeKey(event), { signal, capture: true }); // before the map's own keys
    this.hud.onclick = this.dialog.onclick = (event) => {
      const input = clickedInput(event);
      if (input) this.give({ key: input.key, chat: input.line });
    };
    // After a click the arrows should still walk.
    this.hud.onmousedown = this.keys.onmousedown = (event) => !(/** @type {Element} */ (event.target).closest("button"));
  }

  /** Resolves once the input has been answered, or with nothing if it was not sent. @param {Input} input */
  async give(input) {
    if (this.#waiting >= (this.link.stream.live ? MAX_WAITING : 1)) {
      this.feed.say("That was not sent, since the last is still waiting.", true);
      return undefined;
    }
    this.#waiting++;
    try {
      return await this.#call(input);
    } finally {
      this.#waiting--;
    }
  }

  /** Calls go one at a time, since each carries the state that the last one left. @param {Input} input */
  #call(input) {
    const call = this.#lastCall.then(async () => {
      const frame = await this.link.console({ ...input, map: true, typing: this.typing, state: this.#frame?.state }, this.signal);
      this.#draw(frame);
      return frame;
    });
    this.#lastCall = call.catch(() => {}); // its own caller gets the error
    return call;
  }

  /** @param {Frame} frame */
  #draw(frame) {
    this.#frame = frame;
    for (const line of frame.said) this.feed.show(line);
    /** @type {Stage} */
    const stage = { catalog: this.link.catalog, use: (use) => this.give({ use }), shift: (slot) => this.shifted.tell(slot) };
    render(this.hud, frame.hud?.map((node) => drawNode(node, stage)));
    render(this.keys, keyButtons(frame, (key) => this.give({ key })));

    const { dialog } = frame, wasOpen = !this.dialog.hidden, hadFocus = this.dialog.contains(document.activeElement);
    this.dialog.hidden = !dialog;
    this.dialog.ariaLabel = dialog?.title || "Dialog";
    render(this.dialog, dialog && [
      h("header", {}, h("h2", {}, dialog.title), button("×", () => this.#close(), { class: "quiet", "aria-label": "Close" })),
      drawNode({ ...dialog, title: undefined }, stage),
      h("p", { class: "bad", role: "alert" }, this.#complaint(frame, wasOpen)),
    ]);
    if (dialog && !wasOpen && !document.activeElement?.matches("input")) this.dialog.focus({ preventScroll: true });
    if (!dialog && hadFocus) this.closed.tell();
    this.drawn.tell(frame);
  }

  /** A dialog may cover the feed, so it repeats the last thing said until the next input. @param {Frame} frame @param {boolean} wasOpen */
  #complaint(frame, wasOpen) {
    if (!wasOpen) return "";
    return this.#waiting > 0 ? plainText(frame.said.at(-1)) : this.dialog.lastElementChild?.textContent;
  }

  #close() {
    return this.give({ use: { close: true } });
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const key = keyName(event), inOwnField = this.dialog.contains(/** @type {Node} */ (event.target));
    if (key === "escape" && !this.dialog.hidden && (inOwnField || !isTaken(event))) {
      if (!event.repeat) this.#close();
    } else if (this.#frame && binds(this.#frame, key) && !isTaken(event)) {
      if (!event.repeat || this.#waiting === 0) this.give({ key });
    } else {
      return;
    }
    event.preventDefault();
  }
}

import { button, h } from "../dom.js";
import { openDialog } from "../shell/notices.js";
/** @import { Binding, Frame } from "../types.js" */

/** The console's names for the browser's. */
const NAMES = new Map(Object.entries({
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", Enter: "enter", " ": "space", Tab: "tab",
  Escape: "escape", Backspace: "backspace", Delete: "delete", Home: "home", End: "end", PageUp: "page_up", PageDown: "page_down",
  F2: "f2",
}));
const ARROWS = new Map(Object.entries({ left: "←", up: "↑", down: "↓", right: "→" }));

/** @param {KeyboardEvent} event */
export const keyName = ({ key }) => NAMES.get(key) ?? key;

/** How a key is written on a button. @param {string} key */
export const keyLabel = (key) => ARROWS.get(key) ?? key.replace("_", " ");

/** @param {Frame} frame @param {string} key */
export const binds = (frame, key) => frame.keys.some(({ keys }) => keys.includes(key));

/** Where a binding has arrows, its other keys are taken to repeat them. @param {Binding} binding */
function keysToOffer({ keys }) {
  const arrows = [...ARROWS.keys()].filter((key) => keys.includes(key));
  return arrows.length > 0 ? arrows : keys;
}

/** Buttons for the keys, which are all that a phone has. @param {Frame} frame @param {(key: string) => void} press */
export function keyButtons(frame, press) {
  return frame.keys.map((binding) => h("span", { class: "binding", title: binding.help },
    keysToOffer(binding).map((key) => button(keyLabel(key), () => press(key), { "aria-label": `Key ${key}`, repeats: ARROWS.has(key) })),
    h("span", {}, binding.help.split(/[,;:]/)[0])));
}

/** @param {Frame} frame */
export function showHelp({ title, help, keys }) {
  const dialog = openDialog(title,
    help && h("p", { class: "manual" }, help),
    h("table", { class: "keys" }, keys.map((binding) => h("tr", {}, h("th", {}, binding.label), h("td", {}, binding.help)))));
  dialog.classList.add("wide");
}

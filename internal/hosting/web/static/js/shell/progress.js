import { button, h } from "../dom.js";

/**
 * Shows how far a long scan has come, with a button that stops it.
 * @param {string} doing @param {number | undefined} part from 0 to 1, if it is known @param {() => void} stop
 */
export function progressOf(doing, part, stop) {
  return h("div", { class: "row progress" },
    h("progress", { value: part, "aria-label": doing }),
    h("span", { class: "muted small" }, part === undefined ? `${doing}…` : `${doing}: ${Math.floor(part * 100)}%`),
    button("Stop", stop, { class: "small" }));
}

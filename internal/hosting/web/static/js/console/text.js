import { h } from "../dom.js";
/** @import { Span } from "../types.js" */

const ARROWS = ["up", "down", "left", "right"];

/** @param {Span} span @param {string | Node[]} [content] */
export function drawSpan(span, content = span.text) {
  const { color, background, key, line } = span, clickable = key !== undefined || line !== undefined;
  const classes = [color && "inked", background && "filled", span.bold && "bold", span.dim && "dim", span.reverse && "reverse"];
  return h("span", {
    class: classes.filter(Boolean).join(" ") || undefined,
    style: { "--ink": color, "--paper": background },
    role: clickable && "button",
    "data-key": key,
    "data-line": line,
  }, content);
}

/** @param {Span[]} [spans] */
export const drawText = (spans = []) => spans.map((span) => drawSpan(span));

/** @param {Span[]} [spans] */
export const plainText = (spans = []) => spans.map(({ text }) => text).join("");

/**
 * Returns what a click on a span presses or types. A double click counts once, except on an arrow.
 * @param {MouseEvent} event @returns {{key?: string, line?: string} | undefined}
 */
export function clickedInput({ target, detail }) {
  const { key, line } = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[role=button]"))?.dataset ?? {};
  if (detail > 1 && !ARROWS.includes(key ?? "")) return undefined;
  if (key !== undefined) return { key };
  return line === undefined ? undefined : { line };
}

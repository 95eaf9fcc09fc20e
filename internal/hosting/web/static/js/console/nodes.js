// Draws a console's screen, as docs/console.md describes it. Sizes are in characters and lines.
import { h, render, roam } from "../dom.js";
import { drawButton, drawField, drawIcon, drawSlot } from "./controls.js";
import { drawSpan, drawText, plainText } from "./text.js";
/** @import { ScreenNode } from "../types.js" */
/** @import { Stage } from "./controls.js" */

const NARROW = /^[ -~]*$/; // other characters may be wider than a cell in the reader's font
const graphemes = new Intl.Segmenter();

/** Counts the columns of a text as a terminal would. @param {string} text */
function columnsOf(text) {
  if (NARROW.test(text)) return text.length;
  const wide = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\uff01-\uff60]/u;
  return [...graphemes.segment(text)].reduce((sum, { segment }) => sum + (wide.test(segment) ? 2 : 1), 0);
}

/** @param {ScreenNode} node */
function drawGrid({ cells = [], legend = {}, focus = [0, 0] }) {
  const styles = new Map(Object.entries(legend));
  const width = [...styles.values()].reduce((most, { text }) => Math.max(most, columnsOf(text)), 1);
  /** @param {string} symbol @param {number} count */
  const drawRun = (symbol, count) => {
    const span = styles.get(symbol) ?? { text: symbol };
    if (NARROW.test(span.text)) return drawSpan(span, span.text.padEnd(width).repeat(count));
    return drawSpan(span, Array.from({ length: count }, () => h("span", { class: "cell" }, span.text)));
  };
  return h("div", { class: "grid", style: { "--cell": `${width}ch` } },
    h("span", { class: "focus", style: { left: `${(focus[0] + 0.5) * width}ch`, top: `${focus[1] + 0.5}lh` } }),
    cells.map((row) => h("div", {}, [...row.matchAll(/(.)\1*/gsu)].map(([run, symbol]) => drawRun(symbol, run.length / symbol.length)))));
}

/** @param {ScreenNode} node @param {(node: ScreenNode) => unknown} test @returns {boolean} */
const has = (node, test) => Boolean(test(node)) || (node.children ?? []).some((child) => has(child, test));

/** @param {ScreenNode} node @param {"width" | "height"} size @returns {boolean} */
const grows = (node, size) => !node[size] && Boolean(node.grow || node.children?.some((child) => grows(child, size)));

/** @param {ScreenNode} table @param {Stage} stage */
function drawTable({ children: rows = [], header }, stage) {
  return h("table", { class: "cells" }, rows.map((row, y) =>
    h("tr", {}, (row.children ?? []).map((cell) => h(header && y === 0 ? "th" : "td", {}, drawNode(cell, stage))))));
}

/** @param {ScreenNode} node @param {Stage} stage @returns {HTMLElement} */
function drawContent(node, stage) {
  const { kind, value = 0, max = 0 } = node;
  switch (kind) {
    case "rows":
    case "columns":
      return h("div", { class: kind }, (node.children ?? []).map((child) => drawNode(child, stage, kind === "rows" ? "height" : "width")));
    case "grid":
      return drawGrid(node);
    case "bar":
      return h("div", { class: "meter", role: "meter", "aria-label": plainText(node.text), "aria-valuenow": value, "aria-valuemax": max },
        node.text && h("span", {}, drawText(node.text)),
        h("span", { class: "gauge", style: { "--part": `${max > 0 ? (100 * value) / max : 0}%`, "--fill": node.color ?? "#4caf50" } }),
        h("span", {}, `${value}/${max}`));
    case "log":
      return h("div", { class: "log" }, h("div", { role: "log" }, stage.log?.map((line) => h("p", {}, drawText(line)))));
    case "button":
      return drawButton(node, stage);
    case "field":
      return drawField(node, stage);
    case "icon":
      return drawIcon(node, stage);
    case "slots":
      return h("div", { class: "slot-run", role: "group", onkeydown: roam }, node.children?.map((slot) => drawSlot(slot, stage)));
    case "slot":
      return h("div", { class: "slot-run" }, drawSlot(node, stage));
    case "table":
      return drawTable(node, stage);
    default:
      return h("p", { style: { "text-align": node.align } }, drawText(node.text));
  }
}

/** @param {ScreenNode} node @param {Stage} stage @param {"width" | "height"} [along] the way that its parent runs */
export function drawNode(node, stage, along = "height") {
  const classes = [
    "node", node.title !== undefined && "framed", grows(node, along) && "grows", node[along] && "fixed",
    has(node, ({ kind, grow }) => kind === "grid" && grow) && "yields",
  ];
  const style = { width: node.width && `${node.width}ch`, height: node.height && `${node.height}lh`, "--frame": node.frame };
  return h("div", { class: classes.filter(Boolean).join(" "), style }, node.title && h("h2", {}, node.title), drawContent(node, stage));
}

/** A grid scrolls to its focus only when that moves, so that the player may look around. @type {WeakMap<Element, string>} */
const scrolledFor = new WeakMap();

/**
 * Draws a screen, with any log below it unless it has a place for that.
 * @param {HTMLElement} box @param {ScreenNode | undefined} screen @param {Stage} [stage]
 */
export function drawScreen(box, screen, stage = {}) {
  const children = screen ? [screen] : [];
  const hasLog = screen && has(screen, ({ kind }) => kind === "log");
  if (stage.log && !hasLog) children.push({ kind: "log", grow: !screen || !grows(screen, "height") });
  render(box, drawNode({ kind: "rows", children }, stage));
  for (const grid of box.querySelectorAll(".grid")) {
    const focus = /** @type {HTMLElement} */ (grid.firstElementChild);
    const place = `${focus.style.cssText} ${grid.clientWidth} ${grid.clientHeight}`;
    if (scrolledFor.get(grid) !== place) grid.scrollTo(focus.offsetLeft - grid.clientWidth / 2, focus.offsetTop - grid.clientHeight / 2);
    scrolledFor.set(grid, place);
  }
}

/** Returns how many characters fit in the box of a screen. @param {HTMLElement} box */
export function roomIn(box) {
  const probe = box.appendChild(h("div", { class: "probe" })), { width, height } = probe.getBoundingClientRect();
  probe.remove();
  const style = getComputedStyle(box), padding = 2 * parseFloat(style.paddingLeft);
  return { width: Math.floor((box.clientWidth - padding) / width) || 1, height: Math.floor((box.clientHeight - padding) / height) || 1 };
}

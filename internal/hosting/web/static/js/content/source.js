import { h } from "../dom.js";
import { placeOf } from "../words.js";
/** @import { Item } from "../types.js" */

const AROUND = 400; // lines shown on each side of the one that matters

/**
 * Returns the text of packs' files, by the names that definitions and errors give them.
 * @param {{name: string, files: Record<string, string>}[]} packs
 */
export function sourcesOf(packs) {
  return new Map(packs.flatMap(({ name, files }) => Object.entries(files)
    .filter(([path]) => !path.startsWith("sprites/")).map(([path, text]) => [`${name}/${path}`, text])));
}

/**
 * Shows where something is defined. Its overrides come first, from the last one back, since the last one wins.
 * @param {Map<string, string>} sources @param {Pick<Item, "file" | "line" | "overrides">} defined
 */
export function sourcePanels(sources, defined) {
  const { overrides = [] } = defined;
  return [
    ...overrides.toReversed().map((place) => sourcePanel(sources, place, "Overridden at ")),
    sourcePanel(sources, defined, overrides.length > 0 ? "First defined at " : ""),
  ];
}

/** Scrolls a file so that its marked line is near the top, with what it starts below it. @param {Element} source */
export function revealMark(source) {
  const mark = source.querySelector("mark");
  if (mark) source.scrollTop += mark.getBoundingClientRect().top - source.getBoundingClientRect().top - source.clientHeight / 5;
}

/**
 * Shows a file, with one line marked.
 * @param {Map<string, string>} sources @param {{file?: string, line?: number}} place @param {string} label
 */
function sourcePanel(sources, { file = "", line = 0 }, label) {
  const lines = sources.get(file)?.replace(/\n$/, "").split("\n");
  if (!lines) return undefined;
  const first = Math.max(line - AROUND, 1), last = Math.min(first + 2 * AROUND, lines.length);
  return h("figure", { class: "source" },
    h("figcaption", {}, label, h("code", {}, placeOf({ file, line })),
      last - first + 1 < lines.length && h("span", { class: "muted" }, ` lines ${first} to ${last} of ${lines.length}`)),
    h("pre", { tabindex: 0 }, lines.slice(first - 1, last).map((text, i) =>
      h(first + i === line ? "mark" : "span", { "data-line": first + i, class: /^\s*(# |#$|--)/.test(text) && "muted" }, `${text}\n`))));
}

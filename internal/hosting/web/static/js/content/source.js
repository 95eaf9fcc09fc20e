import { h } from "../dom.js";
import { placeOf } from "../words.js";

const AROUND = 400; // lines shown on each side of the one that matters

/**
 * Returns the text of packs' files, by the names that definitions and errors give them.
 * @param {{name: string, files: Record<string, string>}[]} packs
 */
export function sourcesOf(packs) {
  return new Map(packs.flatMap(({ name, files }) => Object.entries(files)
    .filter(([path]) => !path.startsWith("sprites/")).map(([path, text]) => [`${name}/${path}`, text])));
}

/** Shows a file, with one line marked. @param {Map<string, string>} sources @param {{file?: string, line?: number}} place */
export function sourcePanel(sources, { file = "", line = 0 }) {
  const lines = sources.get(file)?.replace(/\n$/, "").split("\n");
  if (!lines) return undefined;
  const first = Math.max(line - AROUND, 1), last = Math.min(first + 2 * AROUND, lines.length);
  return h("figure", { class: "source" },
    h("figcaption", {}, h("code", {}, placeOf({ file, line })),
      last - first + 1 < lines.length && h("span", { class: "muted" }, ` lines ${first} to ${last} of ${lines.length}`)),
    h("pre", { tabindex: 0 }, lines.slice(first - 1, last).map((text, i) =>
      h(first + i === line ? "mark" : "span", { "data-line": first + i, class: /^\s*(# |#$|--)/.test(text) && "muted" }, `${text}\n`))));
}

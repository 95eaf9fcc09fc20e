// Describes inputs, what came of them, and what players had.
import { h } from "../dom.js";
import { itemIcon, playerIcon } from "../map/art.js";
import { brief, figure } from "../words.js";
import { originOf } from "./origin.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Change, Counts, Input, Statistics, Step } from "../types.js" */

const MAX_PLAYERS = 100;
const LONGEST_IN_COLUMN = 30; // characters; a longer value gets the whole row

/** Who sent an input, and what it is. @param {Input} input */
export function summary({ by, request }) {
  if (!request) return [h("strong", {}, "reload"), " of the packs"];
  const { type, actor = by, ...fields } = request;
  const values = Object.values(fields).map((value) => (typeof value === "string" ? value.slice(0, 80) : brief(value, 80)));
  return [actor ? `${actor} ` : "", h("strong", {}, type), h("span", { class: "muted" }, ` ${values.join(" ")}`)];
}

/** Whether a step only counted time. @param {Step} step */
export function isIdle({ request, results, changes }) {
  return request?.type === "tick" && results.every(({ ok, events }) => ok && !events?.length)
    && changes.every(({ kind }) => kind === "world");
}

/** @param {unknown} value */
function drawValue(value) {
  if (value === null) return h("span", { class: "muted" }, "nothing");
  const { item, count, ...rest } = /** @type {Record<string, unknown>} */ (Object(value));
  return item && count && Object.keys(rest).length === 0 ? `${count} ${item}` : typeof value === "string" ? value : brief(value, 160);
}

/** @param {Change} change */
function drawChange({ kind, id, path, before, after }) {
  const subject = [h("span", { class: "muted" }, kind), ` ${id} `, path && h("code", {}, path)];
  const [from, to] = [before, after].map(drawValue);
  if ([from, to].some((value) => typeof value === "string" && value.length > LONGEST_IN_COLUMN)) {
    return h("tr", {}, h("td", { colspan: 3 }, subject,
      h("p", {}, h("span", { class: "before" }, from), " → ", h("span", { class: "after" }, to))));
  }
  return h("tr", {}, h("th", {}, subject), h("td", { class: "before" }, from), h("td", { class: "after" }, to));
}

/** @param {Step | undefined} step @param {number} at the seq that is shown, which may be later */
export function stepPanel(step, at) {
  if (!step) return [h("h2", {}, "The start"), h("p", { class: "muted" }, "No request has been sent by this point.")];
  const unchanged = step.request ? "It changed nothing in the world." : "Only the rules changed.";
  return [
    h("h2", {}, step.seq === at ? "This request" : "The last request", h("span", {}, `seq ${figure(step.seq)}`)),
    h("p", { class: "request" }, summary(step)),
    h("p", { class: "row origin" }, originOf(step, step.request?.type)),
    h("ul", { class: "results" }, step.results.map((result, i) => h("li", {},
      h("span", { class: `chip ${result.ok ? "good" : "bad"}` }, result.ok ? "ok" : "rejected"),
      h("span", {}, result.ok ? step.stories[i] : `${result.error} (${result.code})`,
        result.traceback && h("pre", {}, result.traceback))))),
    step.changes.length === 0 ? h("p", { class: "muted small" }, unchanged) : h("table", { class: "changes" },
      h("thead", {}, h("tr", {}, h("th", {}, "Changed"), h("th", {}, "From"), h("th", {}, "To"))),
      h("tbody", {}, step.changes.map(drawChange))),
    step.more_changes && h("p", { class: "muted small" }, "There are more changes than can be listed."),
  ];
}

/** @param {Catalog} catalog @param {Counts} items */
export function itemChips(catalog, items) {
  return h("div", { class: "row chips" }, Object.keys(items).length === 0 && h("span", { class: "muted small" }, "Nothing"),
    Object.entries(items).map(([item, count]) =>
      h("span", { class: "chip" }, itemIcon(catalog, item), `${figure(count)} ${catalog.item(item).name}`)));
}

/** @param {Catalog} catalog @param {Statistics} statistics @param {string} [first] the ID of a player to list before the others */
export function inventoryPanel(catalog, { players }, first) {
  const all = Object.entries(players).sort(([a], [b]) => Number(b === first) - Number(a === first));
  return [
    h("h2", {}, "Inventories"),
    all.length === 0 && h("p", { class: "muted" }, "Nobody has joined by this point."),
    all.slice(0, MAX_PLAYERS).map(([id, { name, online, items }]) => h("div", { class: "inventory", role: "group", "aria-label": name },
      h("div", { class: "row" }, playerIcon(id), h("strong", {}, name), !online && h("span", { class: "muted small" }, "has left")),
      itemChips(catalog, items))),
    all.length > MAX_PLAYERS && h("p", { class: "muted small" }, `And ${all.length - MAX_PLAYERS} more players, whom Statistics lists.`),
  ];
}

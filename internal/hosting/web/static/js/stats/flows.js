// Draws where items came from, and where they went.
import { h } from "../dom.js";
import { searchAddress } from "../inspect/filter.js";
import { itemIcon } from "../map/art.js";
import { figure, signed } from "../words.js";
import { itemsMatching } from "./holders.js";
/** @import { Link } from "../net/link.js" */
/** @import { Flow } from "../types.js" */
/** @import { Samples } from "./samples.js" */

/** @typedef {"made" | "destroyed"} Side */

const MAX_ITEMS = 200;

/** @param {Flow[]} flows @param {Side} side */
const sumOf = (flows, side) => flows.reduce((total, flow) => total + flow[side], 0);

/** The items with the most traffic come first. @param {Link} link @param {Samples} samples @param {string} search for items */
export function flowTable({ catalog, world }, { flows = [], from, to }, search) {
  const byItem = Map.groupBy(flows, ({ item }) => item);
  const rows = itemsMatching(catalog, [...byItem.keys()], search).map((item) => {
    const own = byItem.get(item) ?? [];
    return { item, own, made: sumOf(own, "made"), destroyed: sumOf(own, "destroyed") };
  }).sort((a, b) => b.made + b.destroyed - a.made - a.destroyed);
  if (rows.length === 0) return h("p", { class: "empty" }, `No ${search ? "such " : ""}item was made or destroyed in this range.`);

  /** @param {Flow} flow */
  const historyOf = ({ item, cause }) => searchAddress(world, { item, type: cause, from: String(from + 1), to: String(to) });
  /** @param {(typeof rows)[0]} row @param {Side} side */
  const causes = (row, side) => h("td", { class: side }, h("ul", {},
    row.own.filter((flow) => flow[side] > 0).sort((a, b) => b[side] - a[side]).map((flow) => h("li", {},
      h("span", {}, h("a", { href: historyOf(flow) }, flow.cause), flow.pack && h("span", { class: "muted small" }, ` by ${flow.pack}`)),
      h("span", { class: "gauge", style: { "--part": `${(100 * flow[side]) / Math.max(row.made, row.destroyed)}%` } }),
      h("span", { class: "amount" }, signed(side === "made" ? flow.made : -flow.destroyed))))));
  return [
    h("table", { class: "flows", "aria-label": "Sources and sinks" },
      h("thead", {}, h("tr", {}, ["Item", "Sources", "Sinks", "Change"].map((title) => h("th", { scope: "col" }, title)))),
      h("tbody", {}, rows.slice(0, MAX_ITEMS).map((row) => h("tr", {},
        h("th", { scope: "row" }, h("div", { class: "holder" }, itemIcon(catalog, row.item), h("span", {}, catalog.item(row.item).name))),
        causes(row, "made"), causes(row, "destroyed"), h("td", { class: "amount" }, signed(row.made - row.destroyed)))))),
    rows.length > MAX_ITEMS && h("p", { class: "muted small" }, `Name items to see ${figure(rows.length - MAX_ITEMS)} more.`),
  ];
}

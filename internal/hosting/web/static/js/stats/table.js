// Draws holders against items.
import { button, h } from "../dom.js";
import { searchAddress } from "../inspect/filter.js";
import { itemIcon, playerIcon } from "../map/art.js";
import { figure } from "../words.js";
import { countIn } from "./holders.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Child } from "../dom.js" */
/** @import { Holder } from "./holders.js" */

/** @typedef {{key: string, title: Child, hint: string, valueOf: (holder: Holder) => number | undefined}} Column */
/** @typedef {{key: string, reversed: boolean}} Order unless reversed, numbers go from the largest down and names from A to Z */

export const BY_NAME = "holder";
export const BY_SUM = "all";

const { compare } = new Intl.Collator("en", { numeric: true });

/** @param {(number | undefined)[]} values */
const sum = (values) => values.reduce((/** @type {number} */ total, value) => total + (value ?? 0), 0);

/** @param {Catalog} catalog @param {string[]} items @param {string[]} metrics @returns {Column[]} */
export function columnsOf(catalog, items, metrics) {
  const wanted = new Set(items);
  /** @type {Column} */
  const total = {
    key: BY_SUM,
    title: h("span", {}, "Total"),
    hint: "The sum of the items in this table",
    valueOf: (holder) => sum(Object.entries(holder.items).map(([item, count]) => (wanted.has(item) ? count : 0))),
  };
  /** @param {string} metric @returns {Column} */
  const ofMetric = (metric) => ({
    key: `metric:${metric}`,
    title: [h("span", { class: "pack" }, metric.split(":")[0]), h("span", {}, metric.slice(metric.indexOf(":") + 1))],
    hint: `The metric ${metric}`,
    valueOf: (holder) => countIn(holder.metrics, metric),
  });
  /** @param {string} item @returns {Column} */
  const ofItem = (item) => ({
    key: `item:${item}`,
    title: [itemIcon(catalog, item), h("span", {}, catalog.item(item).name)],
    hint: catalog.selectors(item).join(" "),
    valueOf: (holder) => countIn(holder.items, item),
  });
  return [total, ...metrics.map(ofMetric), ...items.map(ofItem)];
}

/** @param {Holder[]} holders @param {Column[]} columns @param {Order} order */
export function sorted(holders, columns, { key, reversed }) {
  const column = columns.find((one) => one.key === key);
  const side = reversed ? -1 : 1;
  return holders.map((holder) => ({ holder, value: column?.valueOf(holder) ?? 0 }))
    .sort((a, b) => side * (b.value - a.value) || (column ? 1 : side) * compare(a.holder.name, b.holder.name))
    .map(({ holder }) => holder);
}

/** @param {Catalog} catalog @param {Holder} holder @param {string} world @param {number | undefined} seq */
function nameOf(catalog, { kind, id, name, note, item }, world, seq) {
  const icon = kind === "player" ? playerIcon(id) : item ? itemIcon(catalog, item) : h("span", { class: "icon ground" });
  const label = kind === "ground" ? h("span", {}, name)
    : h("a", { href: searchAddress(world, { [kind]: id }, seq), title: `The history of ${kind} ${id}` }, name);
  return h("div", { class: "holder" }, icon, label, note && h("span", { class: "muted small" }, note));
}

/**
 * @param {object} table
 * @param {Catalog} table.catalog @param {string} table.world @param {number | undefined} table.seq where its links lead, if not to now
 * @param {Column[]} table.columns @param {Holder[]} table.rows @param {Holder[]} table.counted all that the totals are of
 * @param {string} table.totalName @param {Order} table.order @param {(order: Order) => void} table.sort
 */
export function holdingsTable({ catalog, world, seq, columns, rows, counted, totalName, order, sort }) {
  /** @param {Omit<Column, "valueOf">} column */
  const header = ({ key, title, hint }) => {
    const isSorted = key === order.key;
    const direction = order.reversed === (key === BY_NAME) ? "descending" : "ascending";
    return h("th", { scope: "col", "aria-sort": isSorted ? direction : undefined },
      button(title, () => sort({ key, reversed: isSorted && !order.reversed }), { title: hint, repeats: true }));
  };
  /** @param {Column} column @param {number | undefined} value */
  const cell = ({ key }, value) => h("td", { class: key === order.key && "sorted" }, value !== undefined && figure(value));
  return h("table", { class: "holdings", "aria-label": "Holdings" },
    h("thead", {},
      h("tr", {}, header({ key: BY_NAME, title: h("span", {}, "Holder"), hint: "A player, a chest or the ground" }), columns.map(header)),
      h("tr", { class: "totals" },
        h("th", { scope: "row" }, totalName), columns.map((column) => cell(column, sum(counted.map(column.valueOf)))))),
    h("tbody", {}, rows.map((holder) => h("tr", {},
      h("th", { scope: "row" }, nameOf(catalog, holder, world, seq)), columns.map((column) => cell(column, column.valueOf(holder)))))));
}

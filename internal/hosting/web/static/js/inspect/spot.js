// Shows what the chest or the cell that is searched for holds at one moment.
import { button, h } from "../dom.js";
import { itemIcon, mobIcon, playerIcon } from "../map/art.js";
import { Scene, sameCell } from "../map/scene.js";
import { figure } from "../words.js";
import { cellIn } from "./filter.js";
import { itemChips } from "./step.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Child } from "../dom.js" */
/** @import { Link } from "../net/link.js" */
/** @import { Point, Statistics } from "../types.js" */
/** @import { Filter } from "./filter.js" */

/** @typedef {{at: number, statistics: Statistics, catalog: Catalog}} Moment */
/** @typedef {{cell?: Point, panel: Child}} Spot */
/** @typedef {(filter: Filter) => void} Find */

/** Returns the ID of the chest in a cell, if there is one. @param {Statistics} statistics @param {Point} cell */
export function chestAt({ chests }, cell) {
  return Object.keys(chests).find((id) => sameCell(chests[id].at, cell));
}

/** @param {string} title @param {number} at */
const heading = (title, at) => h("h2", {}, title, h("span", {}, `at seq ${figure(at)}`));

/** @param {Moment} moment @param {string} id @param {Find} find @returns {Spot} */
function chestSpot({ at, statistics: { chests }, catalog }, id, find) {
  const title = heading(`Chest ${id}`, at);
  if (!Object.hasOwn(chests, id)) return { panel: [title, h("p", { class: "muted" }, "It is not on the map at this point.")] };
  const { at: cell, items } = chests[id];
  const toCell = button(`History of its cell [${cell.join(", ")}]`, () => find({ cell: String(cell) }), { class: "small" });
  return { cell, panel: [title, itemChips(catalog, items), toCell] };
}

/** @param {Moment} moment @param {Scene} scene @param {Point} cell @param {Find} find @returns {Spot} */
function cellSpot({ at, statistics, catalog }, scene, cell, find) {
  const block = scene.block(cell);
  const chest = chestAt(statistics, cell);
  const stacks = scene.ground.get(String(cell))?.stacks ?? [];
  const entities = [...scene.entities.values()].filter((entity) => sameCell(entity.at, cell));
  const panel = [
    heading(`Cell [${cell.join(", ")}]`, at),
    h("div", { class: "row" }, block ? [itemIcon(catalog, block), catalog.item(block).name] : h("span", { class: "muted" }, "No block")),
    chest && itemChips(catalog, statistics.chests[chest].items),
    chest && button("History of this chest", () => find({ chest }), { class: "small" }),
    stacks.length > 0 && h("div", { class: "row chips" }, h("span", { class: "muted small" }, "On the ground"), stacks.map((stack) =>
      h("span", { class: "chip" }, itemIcon(catalog, stack.item), `${figure(stack.count)} ${catalog.nameOf(stack)}`))),
    entities.map(({ kind, id, name }) =>
      h("div", { class: "row" }, kind === "player" ? [playerIcon(id), name] : [mobIcon(catalog, name), catalog.mob(name).name])),
  ];
  return { cell, panel };
}

/**
 * Returns nothing if the search names no chest and no cell.
 * @param {Link} link @param {AbortSignal} signal @param {Moment} moment @param {Filter | undefined} filter @param {Find} find
 * @returns {Promise<Spot | undefined>}
 */
export async function loadSpot(link, signal, moment, filter, find) {
  if (filter?.chest) return chestSpot(moment, filter.chest, find);
  const cell = filter && cellIn(filter);
  if (!cell) return undefined;
  const scene = new Scene(await link.get("view", signal, { at: moment.at, area: `${cell},1,1` }));
  return cellSpot(moment, scene, cell, find);
}

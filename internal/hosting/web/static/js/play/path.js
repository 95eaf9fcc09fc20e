import { holds } from "../map/scene.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Point } from "../types.js" */

const MAX_CELLS = 10_000; // that one search visits
const STAY_IN_AIR = 16; // the price of ending there, where a step on the ground costs 1

/** Each with the price of a step that way into the air. @type {[dx: number, dy: number, inAir: number][]} */
const SIDES = [[1, 0, 2], [-1, 0, 2], [0, -1, 4], [0, 1, 1]];

/** Whether a cell has a floor, or a block that might be climbed. @param {Catalog} catalog @param {Scene} scene @param {Point} cell */
const hasFooting = (catalog, scene, [x, y]) => Boolean(scene.block([x, y])) || catalog.isWall(scene.block([x, y + 1]));

/**
 * Returns a short walk around solid blocks to a cell that will do, without its start. A pack may add gravity, so it
 * goes a little out of its way to keep to the ground.
 * @param {Catalog} catalog @param {Scene} scene @param {Point} start @param {(cell: Point) => boolean} willDo
 * @param {boolean} toStay whether it should also end on the ground
 * @returns {Point[] | undefined}
 */
export function findPath(catalog, scene, start, willDo, toStay) {
  /** @typedef {{cell: Point, before?: Step, ends?: boolean}} Step */
  /** @type {(Step[] | undefined)[]} */
  const byPrice = [[{ cell: start }]];
  const visited = new Set();
  for (let price = 0; price < byPrice.length && visited.size < MAX_CELLS; price++) {
    for (const step of byPrice[price] ?? []) { // both lists grow on the way
      if (step.ends) {
        const path = [];
        for (let at = step; at.before; at = at.before) path.push(at.cell);
        return path.reverse();
      }
      if (visited.has(String(step.cell))) continue;
      visited.add(String(step.cell));
      if (willDo(step.cell)) {
        const toEnd = toStay && !hasFooting(catalog, scene, step.cell) ? STAY_IN_AIR : 0;
        (byPrice[price + toEnd] ??= []).push({ ...step, ends: true });
      }
      for (const [dx, dy, inAir] of SIDES) {
        /** @type {Point} */
        const cell = [step.cell[0] + dx, step.cell[1] + dy];
        if (!holds(scene.area, cell) || catalog.isWall(scene.block(cell))) continue;
        (byPrice[price + (hasFooting(catalog, scene, cell) ? 1 : inAir)] ??= []).push({ cell, before: step });
      }
    }
  }
  return undefined;
}

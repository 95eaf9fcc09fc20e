import { holds } from "../map/scene.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Point } from "../types.js" */

const MAX_CELLS = 10_000; // that one search visits

/** @type {Point[]} */
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1]];

/**
 * Returns the shortest walk around solid blocks to a cell that will do, without its start. Of several, it takes
 * the one that keeps most to the ground, since a pack may add gravity.
 * @param {Catalog} catalog @param {Scene} scene @param {Point} start @param {(cell: Point) => boolean} willDo
 * @returns {Point[] | undefined}
 */
export function findPath(catalog, scene, start, willDo) {
  /** @typedef {{cell: Point, length: number, inAir: number, before?: Step}} Step */
  /** @type {Map<string, Step>} */
  const steps = new Map([[String(start), { cell: start, length: 0, inAir: 0 }]]);
  for (const step of steps.values()) { // it grows on the way, nearest first
    if (willDo(step.cell)) {
      const path = [];
      for (let at = step; at.before; at = at.before) path.push(at.cell);
      return path.reverse();
    }
    for (const [dx, dy] of SIDES) {
      /** @type {Point} */
      const cell = [step.cell[0] + dx, step.cell[1] + dy];
      if (!holds(scene.area, cell) || catalog.isWall(scene.block(cell))) continue;
      const known = steps.get(String(cell)), length = step.length + 1;
      const inAir = step.inAir + (scene.block([cell[0], cell[1] + 1]) ? 0 : 1);
      const isBetter = known ? known.length === length && inAir < known.inAir : steps.size < MAX_CELLS;
      if (isBetter) steps.set(String(cell), { cell, length, inAir, before: step });
    }
  }
  return undefined;
}

import { holds } from "../map/scene.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Point } from "../types.js" */

const MAX_CELLS = 10_000; // that one search visits

/** @type {Point[]} */
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1]];

/**
 * Returns the shortest walk around solid blocks to a cell that will do, without its start.
 * @param {Catalog} catalog @param {Scene} scene @param {Point} start @param {(cell: Point) => boolean} willDo
 * @returns {Point[] | undefined}
 */
export function findPath(catalog, scene, start, willDo) {
  /** @type {Map<string, Point | undefined>} */
  const cameFrom = new Map([[String(start), undefined]]);
  const queue = [start];
  for (const cell of queue) {
    if (willDo(cell)) {
      const path = [];
      for (let at = cell; at !== start; at = cameFrom.get(String(at)) ?? start) path.push(at);
      return path.reverse();
    }
    for (const [dx, dy] of SIDES) {
      /** @type {Point} */
      const next = [cell[0] + dx, cell[1] + dy];
      const free = holds(scene.area, next) && !catalog.isWall(scene.block(next));
      if (queue.length >= MAX_CELLS || !free || cameFrom.has(String(next))) continue;
      cameFrom.set(String(next), cell);
      queue.push(next);
    }
  }
  return undefined;
}

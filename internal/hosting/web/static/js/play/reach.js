// What a player can get at. The server decides; this is for planning a walk, and for drawing.
import { cellOf, distance } from "../map/scene.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Player, Point } from "../types.js" */

/** Whether a position is near enough, whatever lies between. @param {Player} you @param {Point} at */
export const reaches = (you, at) => distance(you.at, at) <= you.stats.reach;

/**
 * Whether no wall lies between the middles of two positions' cells. The line may touch one block's corner.
 * @param {Catalog} catalog @param {Scene} scene @param {Point} from @param {Point} to
 */
export function inSight(catalog, scene, from, to) {
  const [x, y] = cellOf(from), [endX, endY] = cellOf(to);
  const across = Math.abs(endX - x), down = Math.abs(endY - y);
  /** @param {number} i @param {number} j */
  const isWall = (i, j) => catalog.isWall(scene.block([x + i * Math.sign(endX - x), y + j * Math.sign(endY - y)]));
  for (let i = 0, j = 0; i < across || j < down; ) {
    if ((i > 0 || j > 0) && isWall(i, j)) return false;
    const lead = (2 * i + 1) * down - (2 * j + 1) * across; // which edge of the cell the line meets first
    if (lead === 0 && isWall(i + 1, j) && isWall(i, j + 1)) return false;
    if (lead <= 0) i++;
    if (lead >= 0) j++;
  }
  return true;
}

/**
 * Whether a cell is near enough and, under fair play, in sight.
 * @param {Catalog} catalog @param {Scene} scene @param {Player} you @param {Point} at
 */
export function canTouch(catalog, scene, you, at) {
  return reaches(you, at) && (!catalog.conduct.fair_play || inSight(catalog, scene, you.at, at));
}

import { blockPicture, newPen } from "./art.js";
import { covers, grown } from "./scene.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Area } from "../types.js" */
/** @import { Pen } from "./art.js" */
/** @import { Scene } from "./scene.js" */

const MARGIN = 4; // cells drawn beyond those in sight
const VARIANTS = 4; // textures of each block
const LIGHT_MARGIN = 12; // cells around those drawn, from which light can reach them
const BRIGHT = 5; // how far daylight goes sideways before it fades, in cells
const FADE = 4; // and how far while it does
const SHAFT = 3; // a hole with higher ground this near on both sides is not open sky
const WALL_COST = 2.2; // a solid block dims it as much as so many empty cells
const DEEP = [27, 29, 42];

/** The blocks and their backdrop, drawn once for many frames. */
export class Terrain {
  #pen = newPen(1, 1);
  /** @type {Area} */
  #area = [0, 0, 0, 0];
  /** All that the picture depends on. @type {unknown[]} */
  #made = [];

  /**
   * Returns a picture that holds the cells in sight, and which cells it is of.
   * @param {Scene} scene @param {Catalog} catalog @param {Area} sight @param {number} side of a cell, in pixels @param {boolean} night
   */
  picture(scene, catalog, sight, side, night) {
    const made = [scene, scene.revision, catalog, side, night];
    if (made.some((part, i) => part !== this.#made[i]) || !covers(this.#area, scene.clip(sight))) {
      [this.#made, this.#area] = [made, scene.clip(grown(sight, MARGIN))];
      const { canvas } = this.#pen, width = this.#area[2] * side, height = this.#area[3] * side;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      drawBackdrop(this.#pen, scene, catalog, this.#area, night);
      drawBlocks(this.#pen, scene, catalog, this.#area, side);
    }
    return { canvas: this.#pen.canvas, area: this.#area };
  }
}

/**
 * Returns for each cell of an area how far it is from the open sky.
 * @param {Scene} scene @param {Catalog} catalog @param {Area} area
 */
function depths(scene, catalog, [left, top, width, height]) {
  const depth = new Float32Array(width * height).fill(Infinity), cost = new Float32Array(width * height);
  const surface = new Array(width).fill(height);
  for (let x = 0; x < width; x++) {
    for (let y = scene.area[1] - top; y < height; y++) {
      const wall = catalog.isWall(scene.block([left + x, top + y]));
      if (wall) surface[x] = Math.min(surface[x], y);
      if (y >= 0) cost[y * width + x] = wall ? WALL_COST : 1;
    }
  }
  for (let x = 0; x < width; x++) {
    const rim = Math.max(Math.min(...surface.slice(Math.max(x - SHAFT, 0), x + 1)), Math.min(...surface.slice(x, x + SHAFT + 1)));
    for (let y = 0; y < Math.min(surface[x], rim); y++) depth[y * width + x] = 0;
  }
  for (const way of [1, -1, 1]) {
    for (let i = way > 0 ? 0 : depth.length - 1; i >= 0 && i < depth.length; i += way) {
      const beside = (i % width) - way >= 0 && (i % width) - way < width ? depth[i - way] : Infinity;
      depth[i] = Math.min(depth[i], Math.min(beside, depth[i - way * width] ?? Infinity) + cost[i]);
    }
  }
  return depth;
}

/**
 * Empty cells are sky, and darken far from the open. So a tree or an island casts no shade, and a cave is dark.
 * @param {Pen} pen @param {Scene} scene @param {Catalog} catalog @param {Area} area @param {boolean} night
 */
function drawBackdrop(pen, scene, catalog, area, night) {
  const [high, low] = night ? [[44, 70, 124], [104, 132, 180]] : [[132, 194, 244], [214, 236, 250]];
  const [left, top, width, height] = area, lit = scene.clip(grown(area, LIGHT_MARGIN)), depth = depths(scene, catalog, lit);
  const small = newPen(width, height), light = small.createImageData(width, height);
  for (let y = 0; y < height; y++) {
    const haze = Math.min(Math.max(1 + (top + y - scene.spawn[1]) / 14, 0), 1); // the sky pales down to where players begin
    for (let x = 0; x < width; x++) {
      const far = depth[(top + y - lit[1]) * lit[2] + left + x - lit[0]];
      const dark = Math.min(Math.max((far - BRIGHT) / FADE, 0), 1), pixel = 4 * (y * width + x);
      for (let c = 0; c < 3; c++) light.data[pixel + c] = (high[c] + (low[c] - high[c]) * haze) * (1 - dark) + DEEP[c] * dark;
      light.data[pixel + 3] = 255;
    }
  }
  small.putImageData(light, 0, 0);
  pen.drawImage(small.canvas, 0, 0, pen.canvas.width, pen.canvas.height);
}

/** @param {Pen} pen @param {Scene} scene @param {Catalog} catalog @param {Area} area @param {number} side */
function drawBlocks(pen, scene, catalog, [left, top, width, height], side) {
  const rim = Math.max(Math.round(side / 14), 1), lit = new Path2D(), shaded = new Path2D();
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) {
      const id = scene.block([x, y]);
      if (!id) continue;
      const item = catalog.item(id), px = (x - left) * side, py = (y - top) * side;
      pen.drawImage(blockPicture(catalog, item, side, (x * 7 + y * 13 + ((x * y) >> 1)) % VARIANTS), px, py);
      if (item.sprite || item.kind === "chest") continue;
      if (scene.isEmpty([x, y - 1])) lit.rect(px, py, side, rim);
      if (scene.isEmpty([x - 1, y])) lit.rect(px, py, rim, side);
      if (scene.isEmpty([x, y + 1])) shaded.rect(px, py + side - rim, side, rim);
      if (scene.isEmpty([x + 1, y])) shaded.rect(px + side - rim, py, rim, side);
    }
  }
  pen.fillStyle = "#ffffff38";
  pen.fill(lit);
  pen.fillStyle = "#00000038";
  pen.fill(shaded);
}

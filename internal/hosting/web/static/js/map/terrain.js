import { blockPicture, newPen } from "./art.js";
import { covers, grown } from "./scene.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Area } from "../types.js" */
/** @import { Pen } from "./art.js" */
/** @import { Scene } from "./scene.js" */

const MARGIN = 4; // cells drawn beyond those in sight
const VARIANTS = 4; // textures of each block
const COVER = 10; // how many cells overhead can shade one
const SPREAD = 3; // and how many to each side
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
      drawBackdrop(this.#pen, scene, this.#area, night);
      drawBlocks(this.#pen, scene, catalog, this.#area, side);
    }
    return { canvas: this.#pen.canvas, area: this.#area };
  }
}

/**
 * Empty cells are sky, and darken with the blocks above them. Light also comes in sideways from less
 * covered columns, so a narrow thing such as a tree casts no shade.
 * @param {Pen} pen @param {Scene} scene @param {Area} area @param {boolean} night
 */
function drawBackdrop(pen, scene, [left, top, width, height], night) {
  const [high, low] = night ? [[44, 70, 124], [104, 132, 180]] : [[132, 194, 244], [214, 236, 250]];
  const small = newPen(width, height), light = small.createImageData(width, height);
  const overhead = new Array(width + 2 * SPREAD).fill(0);
  for (let y = -COVER; y < height; y++) {
    for (let i = 0; i < overhead.length; i++) {
      const x = Math.min(Math.max(left + i - SPREAD, 0), scene.width - 1);
      if (y > -COVER && scene.block([x, top + y - 1])) overhead[i]++;
      if (y > 0 && scene.block([x, top + y - 1 - COVER])) overhead[i]--;
    }
    const haze = Math.min((top + y) / 12, 1);
    for (let x = 0; y >= 0 && x < width; x++) {
      let cover = overhead[x + SPREAD];
      const filled = scene.block([left + x, top + y]); // it is hidden, but its shade blurs into its neighbours'
      for (const way of [-1, 1]) {
        for (let dx = way; Math.abs(dx) <= SPREAD && (filled || !scene.block([left + x + dx, top + y])); dx += way) {
          cover = Math.min(cover, overhead[x + SPREAD + dx] + Math.abs(dx) * 0.4);
        }
      }
      const dark = Math.min(Math.max((cover - 1.2) / 2.5, 0), 1), pixel = 4 * (y * width + x);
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

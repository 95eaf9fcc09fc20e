// Draws what moves over the terrain. The pen's origin is the map's, and `side` is a cell's size in pixels.
import { itemPicture, mobPicture, playerPicture } from "./art.js";
import { cellOf } from "./scene.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Area, Entity, Pile, Point } from "../types.js" */
/** @import { Pen } from "./art.js" */

const LONGEST_NAME = 32;
const CROWD_WIDTH = 0.7; // in cells, from the first to the last of those who share one
const MAX_LABELS = 4; // that are stacked over one cell

/** Sets those who share a cell side by side, and gives each player a line for their name. @param {Entity[]} entities */
export function spreadOut(entities) {
  return [...Map.groupBy(entities, ({ at }) => String(cellOf(at))).values()].flatMap((crowd) => {
    const players = crowd.filter(({ kind }) => kind === "player").reverse();
    return crowd.map((entity, i) => {
      const [x, y] = cellOf(entity.at), shift = crowd.length > 1 ? (i / (crowd.length - 1) - 0.5) * CROWD_WIDTH : 0;
      return { entity, at: /** @type {Point} */ ([x + shift, y]), line: Math.min(players.indexOf(entity), MAX_LABELS - 1) };
    });
  });
}

/** @param {Pen} pen @param {number} side @param {Area} area @param {string} color */
export function drawTint(pen, side, [x, y, width, height], color) {
  Object.assign(pen, { globalCompositeOperation: "multiply", fillStyle: color });
  pen.fillRect(x * side, y * side, width * side, height * side);
  pen.globalCompositeOperation = "source-over";
}

/** @param {Pen} pen @param {number} side @param {Catalog} catalog @param {Pile} pile */
export function drawPile(pen, side, catalog, { at: [x, y], stacks }) {
  const small = Math.round(side * 0.6);
  stacks.slice(-3).forEach(({ item }, i, shown) => {
    const left = (x + 0.2 + (i - (shown.length - 1) / 2) * 0.2) * side;
    pen.drawImage(itemPicture(catalog, catalog.item(item), small), Math.round(left), (y + 1) * side - small);
  });
}

/** @param {Pen} pen @param {number} side @param {Catalog} catalog @param {Entity} entity @param {Point} at where it is shown */
export function drawEntity(pen, side, catalog, entity, at) {
  const x = Math.round(at[0] * side), y = Math.round(at[1] * side);
  pen.drawImage(entity.kind === "player" ? playerPicture(entity.id, side) : mobPicture(catalog, catalog.mob(entity.name), side), x, y);
  if (entity.hp >= entity.stats.max_hp) return;
  pen.fillStyle = "#14161ecc";
  pen.fillRect(x, y - side * 0.16, side, side * 0.12);
  pen.fillStyle = "#f2555a";
  pen.fillRect(x, y - side * 0.16, (side * entity.hp) / entity.stats.max_hp, side * 0.12);
}

/**
 * Writes a label above a cell, and above so many others.
 * @param {Pen} pen @param {number} side @param {string} text @param {Point} at @param {string} color @param {number} [line]
 */
export function drawLabel(pen, side, text, [x, y], color, line = 0) {
  const size = 12 * devicePixelRatio, shown = text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}…` : text;
  Object.assign(pen, { font: `600 ${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle", fillStyle: "#14161eb8" });
  const width = pen.measureText(shown).width + size * 0.8, middle = (x + 0.5) * side, top = (y - 0.22) * side - size * (1.45 + 1.55 * line);
  pen.beginPath();
  pen.roundRect(middle - width / 2, top, width, size * 1.45, size * 0.4);
  pen.fill();
  pen.fillStyle = color;
  pen.fillText(shown, middle, top + size * 0.76);
}

/** Outlines a cell. @param {Pen} pen @param {number} side @param {Point} cell @param {string} color */
export function drawMark(pen, side, [x, y], color) {
  pen.beginPath();
  pen.roundRect(x * side, y * side, side, side, side / 8);
  Object.assign(pen, { strokeStyle: "#14161e55", lineWidth: 4 * devicePixelRatio }).stroke();
  Object.assign(pen, { strokeStyle: color, lineWidth: 2 * devicePixelRatio }).stroke();
}

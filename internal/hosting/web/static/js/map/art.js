// Pictures for things: a pack's sprite, or else one made from its glyph, colour and kind.
import { isBlock } from "../catalog.js";
import { h } from "../dom.js";
import { SHAPES } from "./shapes.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Item, Mob, Visible } from "../types.js" */

/** @typedef {CanvasRenderingContext2D} Pen */

const ICON_SIDE = 72;
const GRAIN = 8; // specks along a block's side
const PLAYER_COLORS = ["#e5484d", "#3e78f0", "#f0a020", "#a458e8", "#12a594", "#ec5fa8", "#f06a20", "#6cb52d", "#22b8e6", "#f2f2f2"];

/** @param {number} width @param {number} height */
export function newPen(width, height) {
  return /** @type {Pen} */ (h("canvas", { width, height }).getContext("2d"));
}

/** @param {string} color as #rrggbb */
const channels = (color) => [1, 3, 5].map((i) => parseInt(color.slice(i, i + 2), 16));

/** Mixes a colour with white, or for an amount below 0 with black. @param {string} color @param {number} amount */
function shade(color, amount) {
  return `rgb(${channels(color).map((c) => Math.round(c + (amount > 0 ? 255 - c : c) * amount))})`;
}

/** Returns a shade that can be read on a colour. @param {string} color @param {number} strength */
function inkFor(color, strength) {
  const [r, g, b] = channels(color);
  return shade(color, 0.3 * r + 0.59 * g + 0.11 * b > 100 ? -strength : strength);
}

/** Returns a number from 0 up to 1 that depends only on a text. @param {string} text */
function noise(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
  return ((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32;
}

/** Fills one square of a grid that has `count` a side. @param {Pen} pen @param {number} count @param {number} x @param {number} y */
function dot(pen, count, x, y) {
  const edge = (/** @type {number} */ i) => Math.round((i * pen.canvas.width) / count);
  pen.fillRect(edge(x), edge(y), edge(x + 1) - edge(x), edge(y + 1) - edge(y));
}

/** @param {Pen} pen @param {string} glyph @param {string} ink @param {number} size @param {number} middle both as parts of the side */
function drawGlyph(pen, glyph, ink, size, middle) {
  const side = pen.canvas.width;
  Object.assign(pen, { font: `bold ${side * size}px ui-monospace, monospace`, textAlign: "center", fillStyle: ink });
  const box = pen.measureText(glyph);
  pen.fillText(glyph, side / 2, side * middle + (box.actualBoundingBoxAscent - box.actualBoundingBoxDescent) / 2);
}

/** @param {Pen} pen @param {string[]} shape @param {string} color */
function drawShape(pen, shape, color) {
  /** @type {Record<string, string>} */
  const inks = {
    "#": color, "+": shade(color, 0.4), "-": shade(color, -0.25), o: shade(color, -0.65),
    w: "#9a6a3c", s: "#f3c9a0", k: "#262a36", e: "#ffffff",
  };
  shape.forEach((row, y) => [...row].forEach((symbol, x) => {
    if (!inks[symbol]) return;
    pen.fillStyle = inks[symbol];
    dot(pen, shape.length, x, y);
  }));
}

/** @param {Pen} pen @param {Item} item @param {number} variant @param {number} strength of the glyph */
function drawBlock(pen, { id, color, glyph }, variant, strength) {
  for (let i = 0; i < GRAIN * GRAIN; i++) {
    const speck = noise(`${id} ${variant} ${i}`);
    pen.fillStyle = shade(color, speck < 0.18 ? -0.08 : speck > 0.88 ? 0.07 : 0);
    dot(pen, GRAIN, i % GRAIN, Math.floor(i / GRAIN));
  }
  drawGlyph(pen, glyph, inkFor(color, strength), 0.55, 0.5);
}

/** @param {Pen} pen @param {Item} item */
function drawLoose(pen, item) {
  const shape = SHAPES.get(item.mining_power ? "pickaxe" : item.kind);
  drawShape(pen, shape ?? SHAPES.get("lump") ?? [], item.color);
  if (!shape) drawGlyph(pen, item.glyph, inkFor(item.color, 0.65), 0.45, 0.52);
}

/** @type {WeakMap<Visible, Map<string, HTMLCanvasElement>>} */
const drawn = new WeakMap();

/**
 * Makes each picture once: from the sprite, or without one by `draw`.
 * @param {Visible} look @param {string} use @param {number} side @param {HTMLImageElement | undefined} sprite
 * @param {(pen: Pen) => void} draw
 */
function picture(look, use, side, sprite, draw) {
  const known = drawn.get(look) ?? new Map(), key = `${use} ${side}`;
  if (!known.has(key)) {
    const pen = newPen(side, side);
    if (sprite) {
      const scale = side / Math.max(sprite.width, sprite.height), width = sprite.width * scale, height = sprite.height * scale;
      pen.imageSmoothingEnabled = scale < 1;
      pen.drawImage(sprite, (side - width) / 2, side - height, width, height);
    } else {
      draw(pen);
    }
    drawn.set(look, known.set(key, pen.canvas));
  }
  return /** @type {HTMLCanvasElement} */ (known.get(key));
}

/** An item as a cell of the map. @param {Catalog} catalog @param {Item} item @param {number} side @param {number} variant */
export function blockPicture(catalog, item, side, variant) {
  return picture(item, `block ${variant}`, side, catalog.sprite(item), (pen) => {
    if (item.kind === "chest") drawLoose(pen, item);
    else drawBlock(pen, item, variant, catalog.stations.has(item.id) ? 0.7 : 0.2);
  });
}

/** An item in a slot or on the ground. @param {Catalog} catalog @param {Item} item @param {number} side */
export function itemPicture(catalog, item, side) {
  return picture(item, "item", side, catalog.sprite(item), (pen) => {
    if (!isBlock(item) || item.kind === "chest") return drawLoose(pen, item);
    pen.roundRect(side * 0.1, side * 0.1, side * 0.8, side * 0.8, side * 0.1);
    pen.clip();
    drawBlock(pen, item, 0, 0.5);
  });
}

/** @param {Catalog} catalog @param {Mob} mob @param {number} side */
export function mobPicture(catalog, mob, side) {
  return picture(mob, "mob", side, catalog.sprite(mob), (pen) => {
    drawShape(pen, SHAPES.get("mob") ?? [], mob.color);
    drawGlyph(pen, mob.glyph, inkFor(mob.color, 0.7), 0.36, 0.68);
  });
}

const players = PLAYER_COLORS.map((color) => ({ id: color, name: "", glyph: "", color }));

/** A player has the same colour for everybody. @param {string} id @param {number} side */
export function playerPicture(id, side) {
  const look = players[Math.floor(noise(`player ${id}`) * players.length)];
  return picture(look, "player", side, undefined, (pen) => drawShape(pen, SHAPES.get("player") ?? [], look.color));
}

/** @type {WeakMap<HTMLCanvasElement, string>} */
const urls = new WeakMap();

/** @param {HTMLCanvasElement} canvas */
function iconOf(canvas) {
  if (!urls.has(canvas)) urls.set(canvas, canvas.toDataURL());
  return h("img", { class: "icon", alt: "", draggable: "false", src: urls.get(canvas) });
}

/** @param {Catalog} catalog @param {string} id */
export const itemIcon = (catalog, id) => iconOf(itemPicture(catalog, catalog.item(id), ICON_SIDE));

/** @param {Catalog} catalog @param {string} id */
export const mobIcon = (catalog, id) => iconOf(mobPicture(catalog, catalog.mob(id), ICON_SIDE));

/** @param {string} id */
export const playerIcon = (id) => iconOf(playerPicture(id, ICON_SIDE));

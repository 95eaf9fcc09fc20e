import { button, h } from "../dom.js";
import { Topic } from "../tasks.js";
import { drawEntity, drawLabel, drawMark, drawPile, drawTint, spreadOut } from "./figures.js";
import { cellOf, distance, grown, holds } from "./scene.js";
import { Terrain } from "./terrain.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Area, Point } from "../types.js" */
/** @import { Scene } from "./scene.js" */

const ZOOMS = [12, 18, 24, 36, 48, 72]; // a cell's side in CSS pixels
const EASE_MS = 55; // in which a glide covers about two thirds of what is left
const LEAP = 12; // cells; anything farther does not glide
const FLOAT_MS = 900;
const night = matchMedia("(prefers-color-scheme: dark)"), still = matchMedia("(prefers-reduced-motion: reduce)");

/** Draws a scene on a canvas, and only while something changes. */
export class MapView {
  canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": "Map" });
  element = h("div", { class: "map" }, this.canvas, h("div", { class: "zoom" },
    button("+", () => this.zoom(1), { "aria-label": "Zoom in", repeats: true }),
    button("−", () => this.zoom(-1), { "aria-label": "Zoom out", repeats: true })));
  /** Tells which cells are in sight, on each frame. @type {Topic<Area>} */
  looked = new Topic();
  /** @type {{cell: Point, color: string}[]} */
  marks = [];
  /** The cell that the camera goes to. @type {Point} */
  focus = [0, 0];

  /** @type {{scene: Scene, catalog: Catalog} | undefined} */
  #shown;
  /** @type {Point | undefined} */
  #camera;
  /** The map's origin on the canvas. @type {Point} */
  #origin = [0, 0];
  /** Where each entity is drawn. @type {Map<string, Point>} */
  #places = new Map();
  /** @type {{text: string, at: Point, color: string, born: number}[]} */
  #floats = [];
  /** @type {string | undefined} */
  #tint;
  #terrain = new Terrain();
  #zoom = ZOOMS.indexOf(innerWidth < 700 ? 24 : 36);
  #frame = 0;
  #lastFrame = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const sizes = new ResizeObserver(() => this.redraw());
    sizes.observe(this.element);
    night.addEventListener("change", () => this.redraw(), { signal });
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      this.#shown = undefined;
    });
  }

  /** A cell's side in the canvas's pixels. */
  get #side() {
    return Math.round(ZOOMS[this.#zoom] * devicePixelRatio);
  }

  /** @param {Scene} scene @param {Catalog} catalog */
  show(scene, catalog) {
    this.#shown = { scene, catalog };
    this.redraw();
  }

  /** @param {string | undefined} color multiplies the colours of all but the labels and marks */
  setTint(color) {
    if (color === this.#tint) return;
    this.#tint = color;
    this.redraw();
  }

  /** @param {number} steps */
  zoom(steps) {
    this.#zoom = Math.min(Math.max(this.#zoom + steps, 0), ZOOMS.length - 1);
    this.redraw();
  }

  /** Moves the camera from where it is, by CSS pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const [x, y] = this.#camera ?? this.focus;
    this.#camera = this.focus = [x + dx / ZOOMS[this.#zoom], y + dy / ZOOMS[this.#zoom]];
    this.redraw();
  }

  /** Lets a few words rise from a cell. @param {string} text @param {Point} at @param {string} color */
  float(text, at, color) {
    if (document.hidden) return; // no frame would clear it
    this.#floats.push({ text, at: cellOf(at), color, born: performance.now() });
    this.redraw();
  }

  /** @param {{offsetX: number, offsetY: number}} event @returns {Point} */
  cellAt({ offsetX, offsetY }) {
    const [x, y] = this.#origin;
    return cellOf([(offsetX * devicePixelRatio - x) / this.#side, (offsetY * devicePixelRatio - y) / this.#side]);
  }

  /** Returns the cells that an element over the map hides the middles of. @param {HTMLElement} overlay @returns {Area} */
  cellsUnder({ offsetLeft, offsetTop, offsetWidth, offsetHeight }) {
    const half = ZOOMS[this.#zoom] / 2;
    const [left, top] = this.cellAt({ offsetX: offsetLeft + half, offsetY: offsetTop + half });
    const [right, bottom] = this.cellAt({ offsetX: offsetLeft + offsetWidth - half, offsetY: offsetTop + offsetHeight - half });
    return [left, top, right - left + 1, bottom - top + 1];
  }

  redraw() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame((now) => {
      this.#frame = 0;
      if (this.#shown && this.element.clientWidth > 0) this.#draw(this.#shown.scene, this.#shown.catalog, now);
    });
  }

  /**
   * Returns a step from one point towards another, and asks for a frame if more are left.
   * @param {Point | undefined} from @param {Point} to @param {number} ms @returns {Point}
   */
  #glide(from, to, ms) {
    if (!from || still.matches || distance(from, to) < 0.02 || distance(from, to) > LEAP) return to;
    const part = 1 - Math.exp(-ms / EASE_MS);
    this.redraw();
    return [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part];
  }

  /** Moves the camera, which keeps to the map, and returns the cells in sight. @param {Scene} scene @param {number} ms @returns {Area} */
  #aim(scene, ms) {
    const side = this.#side, across = this.canvas.width / side, down = this.canvas.height / side;
    /** @param {number} at @param {number} seen @param {number} size */
    const inside = (at, seen, size) => (seen >= size ? size / 2 : Math.min(Math.max(at + 0.5, seen / 2), size - seen / 2)) - 0.5;
    this.#camera = this.#glide(this.#camera, [inside(this.focus[0], across, scene.width), inside(this.focus[1], down, scene.height)], ms);
    const left = this.#camera[0] + 0.5 - across / 2, top = this.#camera[1] + 0.5 - down / 2;
    this.#origin = [Math.round(-left * side), Math.round(-top * side)];
    return [Math.floor(left), Math.floor(top), Math.ceil(across) + 1, Math.ceil(down) + 1];
  }

  /** @param {Scene} scene @param {Catalog} catalog @param {number} now */
  #draw(scene, catalog, now) {
    const { canvas, element } = this, side = this.#side, pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const width = Math.round(element.clientWidth * devicePixelRatio), height = Math.round(element.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const ms = now - this.#lastFrame > 100 ? 16 : now - this.#lastFrame, sight = this.#aim(scene, ms), near = grown(sight, 2);
    this.#lastFrame = now;
    pen.reset();
    pen.translate(...this.#origin);
    const terrain = this.#terrain.picture(scene, catalog, sight, side, night.matches);
    pen.drawImage(terrain.canvas, terrain.area[0] * side, terrain.area[1] * side);
    for (const pile of scene.ground.values()) if (holds(near, pile.at)) drawPile(pen, side, catalog, pile);

    const entities = [...scene.entities.values()].filter(({ at }) => holds(near, at))
      .sort((a, b) => Number(a.id === scene.you?.id) - Number(b.id === scene.you?.id)); // nobody hides the player
    const figures = spreadOut(entities)
      .map((figure) => ({ ...figure, at: this.#glide(this.#places.get(figure.entity.id), figure.at, ms) }));
    this.#places = new Map(figures.map(({ entity, at }) => [entity.id, at]));
    for (const { entity, at } of figures) drawEntity(pen, side, catalog, entity, at);
    if (this.#tint) drawTint(pen, side, scene.clip(near), this.#tint);
    for (const { cell, color } of this.marks) drawMark(pen, side, cell, color);
    for (const { entity, at, line } of figures) {
      if (entity.kind === "player") drawLabel(pen, side, entity.name, at, entity.id === scene.you?.id ? "#ffe08a" : "#ffffff", line);
    }
    this.#floats = this.#floats.filter(({ born }) => now - born < FLOAT_MS);
    for (const { text, at, color, born } of this.#floats) {
      const age = Math.max(now - born, 0) / FLOAT_MS;
      pen.globalAlpha = 1 - age ** 3;
      drawLabel(pen, side, text, [at[0], at[1] - 0.6 - (still.matches ? 0 : age)], color);
      this.redraw();
    }
    this.looked.tell(sight);
  }
}

// Two ways to show a world as it was at some seq.
import { drawScreen, roomIn } from "../console/nodes.js";
import { h } from "../dom.js";
import { MapView } from "../map/map.js";
import { areaAround, suffices } from "../map/mirror.js";
import { Scene, cellOf, distance, grown, holds } from "../map/scene.js";
import { coalesce } from "../tasks.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Link } from "../net/link.js" */
/** @import { Area, Point, Step, View } from "../types.js" */

/**
 * @typedef {object} Past
 * @property {HTMLElement} element
 * @property {(at: number, step: Step | undefined, catalog: Catalog, chosen?: Point) => Promise<View | void>} show
 *   marks a chosen cell, and returns the view that it drew, if any
 */

const PAN = 72; // pixels, for one key
const SLIP = 5; // pixels that a click may move before it is a drag

/** The player whom a step is about. @param {Step | undefined} step */
const actorOf = (step) => /** @type {string | undefined} */ (step?.request?.actor ?? step?.by);

/** The cells that a step changed. @param {Step | undefined} step @returns {Point[]} */
function cellsOf(step) {
  return (step?.changes ?? []).flatMap(({ kind, id, path, after }) => {
    const numbers = kind === "block" || kind === "ground" ? id.match(/\d+/g) : kind !== "data" && path === "at" && after;
    return Array.isArray(numbers) ? [cellOf([Number(numbers[0]), Number(numbers[1])])] : [];
  });
}

/**
 * The map, which follows each step and can be dragged.
 * @param {Link} link @param {AbortSignal} signal @param {(cell: Point) => void} pick is told of a click @returns {Past}
 */
export function pastMap(link, signal, pick) {
  const map = new MapView(signal), { canvas } = map;
  /** @type {{at: number, catalog: Catalog, scene: Scene, step?: Step, chosen?: Point} | undefined} */
  let shown;
  /** @type {Area | undefined} */
  let sight;
  /** Where on the screen the pointer went down. @type {Point} */
  let pressed = [0, 0];

  const widen = coalesce(async () => {
    const asked = shown;
    if (!asked || !sight || suffices(asked.scene, sight)) return;
    asked.scene = new Scene(await link.get("view", signal, { at: asked.at, area: areaAround(sight) }));
    if (asked === shown) map.show(asked.scene, asked.catalog);
  }, 50, signal);
  map.looked.listen(signal, (area) => {
    sight = area;
    widen();
  });
  canvas.classList.add("draggable");
  canvas.onpointerdown = (event) => {
    pressed = [event.clientX, event.clientY];
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onclick = (event) => {
    const cell = map.cellAt(event);
    const isOnMap = shown && holds([0, 0, shown.scene.width, shown.scene.height], cell);
    if (isOnMap && distance(pressed, [event.clientX, event.clientY]) <= SLIP) pick(cell);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && map.pan(-event.movementX, -event.movementY);
  canvas.onkeydown = (event) => {
    const side = { ArrowLeft: [-PAN, 0], ArrowRight: [PAN, 0], ArrowUp: [0, -PAN], ArrowDown: [0, PAN] }[event.key];
    if (!side) return;
    event.preventDefault();
    map.pan(side[0], side[1]);
  };

  return {
    element: map.element,
    async show(at, step, catalog, chosen) {
      const view = await link.get("view", signal, { at, player: actorOf(step), area: sight && areaAround(sight) });
      const scene = new Scene(view);
      const cells = cellsOf(step);
      const subject = chosen ?? cells[0] ?? scene.you?.at ?? (shown ? undefined : scene.spawn);
      const isNew = !shown || step?.seq !== shown.step?.seq || String(chosen) !== String(shown.chosen);
      if (subject && isNew && !(sight && holds(grown(sight, chosen ? -1 : -3), subject))) map.focus = cellOf(subject);
      shown = { at, catalog, scene, step, chosen };
      map.marks = cells.map((cell) => ({ cell, color: "#ffd84d" }));
      if (chosen) map.marks.push({ cell: chosen, color: "#4dd2ff" });
      map.show(scene, catalog);
      return view;
    },
  };
}

/** The game's own screen, as the step's player saw it. @param {Link} link @param {AbortSignal} signal @returns {Past} */
export function pastScreen(link, signal) {
  const element = h("div", { class: "screen past", tabindex: 0, role: "group", "aria-label": "Screen" });
  return {
    element,
    async show(at, step) {
      const { screen } = await link.console({ ...roomIn(element), player: actorOf(step) ?? link.player }, signal, at);
      drawScreen(element, screen ?? { kind: "text", text: [{ text: "The game has no screen at this point.", dim: true }] });
    },
  };
}

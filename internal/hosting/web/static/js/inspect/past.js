// Two ways to show a world as it was at some seq.
import { drawScreen, roomIn } from "../console/nodes.js";
import { h } from "../dom.js";
import { MapView } from "../map/map.js";
import { areaAround, suffices } from "../map/mirror.js";
import { Scene, cellOf, grown, holds } from "../map/scene.js";
import { coalesce } from "../tasks.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Link } from "../net/link.js" */
/** @import { Area, Point, Step, View } from "../types.js" */

/**
 * @typedef {object} Past
 * @property {HTMLElement} element
 * @property {(at: number, step: Step | undefined, catalog: Catalog) => Promise<View | void>} show returns the view that it drew, if any
 */

const PAN = 72; // pixels, for one key

/** The player whom a step is about. @param {Step | undefined} step */
const actorOf = (step) => /** @type {string | undefined} */ (step?.request?.actor ?? step?.by);

/** The cells that a step changed. @param {Step | undefined} step @returns {Point[]} */
function cellsOf(step) {
  return (step?.changes ?? []).flatMap(({ kind, id, path, after }) => {
    const numbers = kind === "block" || kind === "ground" ? id.match(/\d+/g) : kind !== "data" && path === "at" && after;
    return Array.isArray(numbers) ? [cellOf([Number(numbers[0]), Number(numbers[1])])] : [];
  });
}

/** The map, which follows each step and can be dragged. @param {Link} link @param {AbortSignal} signal @returns {Past} */
export function pastMap(link, signal) {
  const map = new MapView(signal), { canvas } = map;
  /** @type {{at: number, catalog: Catalog, scene: Scene, step?: Step} | undefined} */
  let shown;
  /** @type {Area | undefined} */
  let sight;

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
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && map.pan(-event.movementX, -event.movementY);
  canvas.onkeydown = (event) => {
    const side = { ArrowLeft: [-PAN, 0], ArrowRight: [PAN, 0], ArrowUp: [0, -PAN], ArrowDown: [0, PAN] }[event.key];
    if (!side) return;
    event.preventDefault();
    map.pan(side[0], side[1]);
  };

  return {
    element: map.element,
    async show(at, step, catalog) {
      const view = await link.get("view", signal, { at, player: actorOf(step), area: sight && areaAround(sight) });
      const scene = new Scene(view);
      const cells = cellsOf(step), subject = cells[0] ?? scene.you?.at ?? (shown ? undefined : scene.spawn);
      if (subject && (!shown || step?.seq !== shown.step?.seq) && !(sight && holds(grown(sight, -3), subject))) map.focus = cellOf(subject);
      shown = { at, catalog, scene, step };
      map.marks = cells.map((cell) => ({ cell, color: "#ffd84d" }));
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

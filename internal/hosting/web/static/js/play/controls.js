import { h, isTaken } from "../dom.js";
import { openDialog } from "../shell/notices.js";
import { BAG, exchange } from "./slots.js";
/** @import { MapView } from "../map/map.js" */
/** @import { Point } from "../types.js" */
/** @import { Actions } from "./actions.js" */
/** @import { Intent } from "./actor.js" */

const HOLD_MS = 220; // before a held key walks on
const REPEATING = ["f", "m"]; // the other keys spend something each time

/** @type {Record<string, Point | undefined>} */
const SIDES = {
  arrowup: [0, -1], arrowdown: [0, 1], arrowleft: [-1, 0], arrowright: [1, 0],
  w: [0, -1], s: [0, 1], a: [-1, 0], d: [1, 0],
};

const HELP = [
  ["Arrows, WASD", "Walk. Walking into a block mines it, a mob hits it, and a chest opens it"],
  ["Shift + arrows", "Aim"],
  ["Space, click", "Mine, hit a mob, open, talk, pick up or place. A click walks there first"],
  ["M, right click", "Mine or hit anything, even a chest, a station or a player"],
  ["P, R", "Place or use what you hold"],
  ["F, G, E", "Fight the nearest mob, gather what lies in reach, eat"],
  ["1 to 9, Q, X", "Hold a slot of the bag, put it away, drop it"],
  ["I, O, C, Esc", "Go to the bag, to the open chest, to crafting, back to the map"],
  ["Enter, click", "On a slot: swap it with your hand"],
  ["Shift + Enter", "On a slot: wear or consume it, or move it to or from the open chest. Shift + click does too"],
  ["T, Enter, /", "Chat, or type a command"],
  ["+, −", "Zoom"],
];

export function showKeys() {
  openDialog("Keys", h("table", { class: "keys" }, HELP.map(([keys, help]) => h("tr", {}, h("th", {}, keys), h("td", {}, help)))))
    .classList.add("wide");
}

/** @param {Actions} actions @param {string} key @returns {Intent | undefined} */
function intentOf(actions, key) {
  /** @type {Record<string, Intent>} */
  const intents = {
    " ": (you, scene) => actions.act(you, scene, actions.aimed(you)),
    m: (you, scene) => actions.force(scene, actions.aimed(you)),
    p: (you) => ({ type: "place", at: actions.aimed(you) }),
    r: (you, scene) => ({ type: "use", at: actions.aimed(you), target: scene.otherAt(actions.aimed(you))?.id }),
    f: (you, scene) => actions.fight(you, scene),
    g: () => ({ type: "pick_up", all: true }),
    e: () => ({ type: "consume", to_heal: true }),
    x: () => ({ type: "drop" }),
    q: () => ({ type: "store", container: BAG }),
  };
  const index = Number(key) - 1;
  return index >= 0 ? () => exchange(BAG, index) : intents[key];
}

/**
 * Turns keys into intents.
 * @param {Actions} actions @param {MapView} map @param {Record<string, () => void>} shortcuts keys that send nothing
 * @param {() => void} redraw @param {AbortSignal} signal
 */
export function bindKeys(actions, map, shortcuts, redraw, signal) {
  const { actor } = actions;
  /** The keys for walking that are down, by code. The last one counts. @type {Map<string, Point>} */
  const held = new Map();
  let timer = 0;
  /** The keyboard's own repeat would start late, and run ahead of the server. @param {number} ms */
  const walkOnAfter = (ms) => {
    clearTimeout(timer);
    if (held.size > 0) timer = setTimeout(() => actor.intend(() => actions.keepWalking(() => [...held.values()].at(-1))), ms);
  };
  const release = () => {
    held.clear();
    clearTimeout(timer);
  };

  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase(), side = SIDES[key], intent = intentOf(actions, key);
    const leavesSearch = key === "escape" && /** @type {Element} */ (event.target).matches(".crafting input");
    if ((isTaken(event) && !leavesSearch) || !(side || intent || shortcuts[key])) return;
    event.preventDefault();
    if (side || intent) map.canvas.focus({ preventScroll: true });
    if (side && event.shiftKey) {
      actor.intend((you) => actions.moveAim(you, side)).then(redraw);
    } else if (side && !event.repeat) {
      held.delete(event.code);
      held.set(event.code, side);
      actor.intend(() => actions.walk(side)).then(redraw);
      walkOnAfter(HOLD_MS);
    } else if (intent && (!event.repeat || (REPEATING.includes(key) && !actor.busy))) {
      actor.intend(intent);
      walkOnAfter(0);
    }
    shortcuts[key]?.();
  }, { signal });
  addEventListener("keyup", (event) => held.delete(event.code) && walkOnAfter(0), { signal });
  addEventListener("blur", release, { signal });
  signal.addEventListener("abort", release);
}

/** @param {Actions} actions @param {MapView} map @param {(cell?: Point) => void} hover */
export function bindPointer(actions, map, hover) {
  const { canvas } = map;
  canvas.onpointermove = (event) => hover(event.pointerType === "mouse" ? map.cellAt(event) : undefined);
  canvas.onpointerleave = () => hover();
  canvas.onclick = (event) => {
    const cell = map.cellAt(event), forced = actions.breaking;
    // The second half of a double click would interact, or place, again.
    if (event.detail > 1 && !actions.isFoeAt(cell)) return;
    if (forced) actions.setBreaking(false);
    actions.actor.intend(actions.click(cell, forced));
  };
  canvas.oncontextmenu = (event) => {
    event.preventDefault();
    actions.actor.intend(actions.click(map.cellAt(event), true));
  };
}

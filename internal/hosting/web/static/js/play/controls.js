import { h, isTaken } from "../dom.js";
import { openDialog } from "../shell/notices.js";
import { STEP_MS } from "./actions.js";
import { BAG, free, swap } from "./hands.js";
/** @import { MapView } from "../map/map.js" */
/** @import { Point } from "../types.js" */
/** @import { Actions } from "./actions.js" */
/** @import { Intent } from "./actor.js" */

const HOLD_MS = 220; // before a held key walks on

/** @type {Record<string, Point | undefined>} */
const SIDES = {
  arrowup: [0, -1], arrowdown: [0, 1], arrowleft: [-1, 0], arrowright: [1, 0],
  w: [0, -1], s: [0, 1], a: [-1, 0], d: [1, 0],
};

const HELP = [
  ["Arrows, WASD", "Walk. Walking into a block mines it, a mob hits it, and a chest opens it"],
  ["Shift + arrows", "Aim"],
  ["Space, click", "Mine, hit, open, pick up or place. A click walks there first"],
  ["M, right click", "Mine, even a chest or a station"],
  ["P, R", "Place or use what you hold"],
  ["F, G, E", "Fight the nearest mob, gather what lies in reach, eat"],
  ["1 to 9, Q, X", "Hold a slot of the bag, put it away, drop it"],
  ["I, O, C, Esc", "Go to the bag, to the open chest, to crafting, back to the map"],
  ["Enter, click", "On a slot: swap it with your hand"],
  ["Shift + Enter", "On a slot: wear or consume it, or move it to or from the open chest. Shift + click does too"],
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
    m: (you, scene) => actions.mine(you, scene, actions.aimed(you)),
    p: (you) => [{ type: "place", at: actions.aimed(you) }],
    r: (you, scene) => [{ type: "use", at: actions.aimed(you), target: scene.otherAt(actions.aimed(you))?.id }],
    f: (you, scene) => actions.fight(you, scene),
    g: (you, scene) => actions.gather(you, scene),
    e: (you) => actions.eat(you),
    x: () => [{ type: "drop" }],
    q: free,
  };
  const index = Number(key) - 1;
  return index >= 0 ? (you) => swap(you, { container: BAG, index }, you.inventory[index]) : intents[key];
}

/**
 * Turns keys into intents.
 * @param {Actions} actions @param {MapView} map @param {Record<string, () => void>} shortcuts keys that send nothing
 * @param {() => void} redraw @param {AbortSignal} signal
 */
export function bindKeys(actions, map, shortcuts, redraw, signal) {
  const { actor } = actions;
  let held = "", timer = 0;
  /** @param {Point} side */
  const walk = (side) => actor.intend((you, scene) => actions.walk(you, scene, side)).then(redraw);
  /** The keyboard's own repeat would start late, and run ahead of the server. @param {Point} side @param {number} ms */
  const keepWalking = (side, ms) => {
    timer = setTimeout(() => {
      const busy = actor.busy;
      if (!busy) walk(side);
      keepWalking(side, busy ? 10 : STEP_MS);
    }, ms);
  };
  const release = () => clearTimeout(timer);

  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase(), side = SIDES[key], intent = intentOf(actions, key);
    if (isTaken(event) || !(side || intent || shortcuts[key])) return;
    event.preventDefault();
    if (side || intent) map.canvas.focus({ preventScroll: true });
    if (side && event.shiftKey) {
      actor.intend((you) => actions.moveAim(you, side)).then(redraw);
    } else if (side && !event.repeat) {
      release();
      held = event.code;
      walk(side);
      keepWalking(side, HOLD_MS);
    } else if (intent && !(event.repeat && actor.busy)) {
      actor.intend(intent);
    }
    shortcuts[key]?.();
  }, { signal });
  addEventListener("keyup", (event) => event.code === held && release(), { signal });
  addEventListener("blur", release, { signal });
  signal.addEventListener("abort", release);
}

/** @param {Actions} actions @param {MapView} map @param {(cell?: Point) => void} hover */
export function bindPointer(actions, map, hover) {
  const { canvas } = map;
  canvas.onpointermove = (event) => hover(event.pointerType === "mouse" ? map.cellAt(event) : undefined);
  canvas.onpointerleave = () => hover();
  canvas.onclick = (event) => {
    const cell = map.cellAt(event);
    actions.actor.intend((you, scene) => actions.approach(you, scene, cell));
  };
  canvas.oncontextmenu = (event) => {
    event.preventDefault();
    const cell = map.cellAt(event);
    actions.actor.intend((you, scene) => actions.mine(you, scene, cell));
  };
}

import { slotsIn } from "../console/controls.js";
import { button, h } from "../dom.js";
import { MapView } from "../map/map.js";
import { Mirror } from "../map/mirror.js";
import { cellOf, distance, holds } from "../map/scene.js";
import { Actions } from "./actions.js";
import { Actor } from "./actor.js";
import { Additions } from "./additions.js";
import { Chat } from "./chat.js";
import { bindKeys, bindPointer, showKeys } from "./controls.js";
import { Feed } from "./feed.js";
import { announce, watchForDeath } from "./news.js";
import { Panels } from "./panels.js";
import { canTouch } from "./reach.js";
import { nameOf } from "./report.js";
import { press } from "./slots.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Link } from "../net/link.js" */
/** @import { Point } from "../types.js" */

const NEAR = 8; // cells from the player, within which the HUD must hide no mob

/** @param {HTMLElement} hud @param {MapView} map @param {Scene} scene */
function hidesMob(hud, map, { you, entities }) {
  const near = [...entities.values()].filter(({ kind, at }) => kind === "mob" && you && distance(you.at, at) <= NEAR);
  return near.some(({ at }) => holds(map.cellsUnder(hud), at));
}

/** Says what is in a cell. @param {Catalog} catalog @param {Scene} scene @param {Point} cell */
function describe(catalog, scene, cell) {
  const other = scene.otherAt(cell), block = scene.block(cell), stacks = scene.ground.get(String(cell))?.stacks ?? [];
  if (other) return `${nameOf(catalog, other)} · ${other.hp}/${other.stats.max_hp} HP`;
  const lying = catalog.isWall(block) ? [] : stacks.slice(-3).map((stack) => `${stack.count} ${catalog.nameOf(stack)}`);
  return [...(block ? [catalog.item(block).name] : []), ...lying].join(", ");
}

/** Plays a world on its map. @param {HTMLElement} root @param {Link} link @param {AbortSignal} signal */
export async function showPlay(root, link, signal) {
  const feed = new Feed(), map = new MapView(signal), caption = h("p", { class: "caption" });
  // This listens before the mirror does, which forgets those who have died.
  link.stream.updated.listen(signal, (update) => mirror.scene && announce(link, mirror.scene, update, feed, map));
  const mirror = new Mirror(link, signal), actor = new Actor(link, mirror, (text) => feed.say(text, true), signal);
  const actions = new Actions(actor), panels = new Panels(actions, join);
  const additions = new Additions(link, feed, signal), chat = new Chat(additions, signal);
  const vitals = h("div", { class: "vitals gauge", hidden: true }); // for a phone, whose panels scroll the HP away
  /** @type {Point | undefined} */
  let hovered;
  let placed = false;

  /** A console's start does whatever its game needs when someone sits down. */
  async function join() {
    const seq = (await additions.give({ start: true }))?.seq ?? 0;
    if (!(await mirror.reach(seq)).you) await actor.perform({ type: "join" });
  }

  function draw() {
    const { scene } = mirror;
    if (!scene) return;
    const { you } = scene, cell = hovered && holds(scene.area, hovered) ? hovered : you && actions.aimed(you);
    if (you || !placed) [map.focus, placed] = [cellOf(you?.at ?? scene.spawn), true];
    map.marks = you && cell ? [{ cell, color: canTouch(link.catalog, scene, you, cell) ? "#ffffff" : "#ffffff55" }] : [];
    map.show(scene, link.catalog);
    additions.hud.classList.toggle("faded", hidesMob(additions.hud, map, scene));
    caption.textContent = cell ? describe(link.catalog, scene, cell) : "";
    vitals.hidden = !you || you.hp >= you.stats.max_hp;
    if (you) vitals.style.setProperty("--part", `${(100 * you.hp) / you.stats.max_hp}%`);
    panels.draw();
  }

  actor.answered.listen(signal, (text) => feed.say(text));
  mirror.changed.listen(signal, draw);
  link.loaded.listen(signal, draw);
  link.returned.listen(signal, additions.redraw);
  watchForDeath(link, () => mirror.scene, signal);
  additions.drawn.listen(signal, ({ tint, dialog }) => {
    map.setTint(tint);
    actions.inDialog = dialog ? slotsIn(dialog).map(({ container }) => container) : [];
    if (dialog && actions.chestAt) panels.closeChest(); // the pack shows it in its own way
  });
  additions.shifted.listen(signal, ({ container, index }) => actor.intend(press(actions, container, index, true)));
  additions.closed.listen(signal, () => map.canvas.focus({ preventScroll: true }));
  chat.toggled.listen(signal, (open) => {
    feed.expand(open);
    if (!open) map.canvas.focus({ preventScroll: true });
  });
  map.looked.listen(signal, (sight) => mirror.look(sight));
  actions.opened.listen(signal, (panel) => {
    panels.draw();
    panels.reveal(panel);
    if (panel === "crafting") feed.say("You can craft here.");
  });
  bindPointer(actions, map, (cell) => {
    if (String(cell) === String(hovered)) return;
    hovered = cell;
    draw();
  });
  bindKeys(actions, map, {
    i: () => panels.focus("bag"),
    o: () => panels.focus("chest"),
    c: () => panels.focus("crafting"),
    escape: () => {
      panels.closeChest();
      map.canvas.focus();
    },
    "+": () => map.zoom(1),
    "=": () => map.zoom(1),
    "-": () => map.zoom(-1),
    "?": showKeys,
    t: () => chat.open(),
    enter: () => chat.open(),
    "/": () => chat.open("/"),
  }, () => {
    hovered = undefined;
    draw();
  }, signal);

  map.element.append(vitals, additions.hud, caption,
    h("div", { class: "talk" }, feed.element, chat.element), additions.dialog);
  root.append(h("div", { class: "play" },
    h("div", { class: "stage" }, map.element, h("p", { class: "hints" },
      h("span", { class: "for-keys" }, h("kbd", {}, "←↑↓→"), " walk, dig and fight"),
      h("span", { class: "for-keys" }, h("kbd", {}, "Click"), " go, mine, open or place"),
      h("span", { class: "for-keys" }, h("kbd", {}, "C"), " craft"),
      h("span", { class: "for-touch" }, "Tap to walk, mine, fight, open or place."),
      additions.keys,
      button("Chat", () => chat.open(), { class: "quiet small" }),
      button("All keys", showKeys, { class: "quiet small for-keys" }))),
    panels.element));
  map.canvas.focus({ preventScroll: true });
  if (link.standsIn) await additions.redraw();
  else await join();
}

// The panels for what a player holds, wears and keeps.
import { isBlock, isGear } from "../catalog.js";
import { button, h, roam } from "../dom.js";
import { stackFace } from "../stack.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Chest, Player, Request, Slot, Stack } from "../types.js" */
/** @import { Actions } from "./actions.js" */
/** @import { Intent } from "./actor.js" */

export const BAG = "inventory";
const BAG_COLUMNS = 9; // as in play.css

/** @param {Catalog} catalog @param {Stack} stack */
function stackName(catalog, stack) {
  return `${stack.count > 1 ? `${stack.count} ` : ""}${catalog.nameOf(stack)}`;
}

/** @param {Catalog} catalog @param {Stack} stack */
function stackTraits(catalog, stack) {
  const enchantments = (stack.enchantments ?? []).map(({ effect, value }) => `${catalog.effectName(effect)} ${value}`);
  const bar = stack.bar === undefined ? [] : [`${Math.round(stack.bar * 100)}%`];
  return [...bar, ...catalog.traits(catalog.item(stack.item)), ...enchantments].join(", ");
}

/** The request of a plain click on a slot. @param {string} container @param {number} index @returns {Request} */
export const exchange = (container, index) => ({ type: "store", container, index, merge: true });

/** @param {Player} you @param {string} container @returns {Slot[] | undefined} nothing unless it is one of their own */
function slotsOf(you, container) {
  if (container === "weapon" || container === "armor") return [you[container]];
  return container === BAG || container === "equipment" ? you[container] : undefined;
}

/** @param {Actions} actions @param {string} container @param {number} index @param {boolean} quick as with Shift @returns {Intent} */
export const press = (actions, container, index, quick) => (you, scene) => {
  const chest = actions.chestInUse(you, scene), slot = (slotsOf(you, container) ?? chest?.slots)?.[index];
  if (!slot && !you.cursor) return undefined;
  const item = quick && slot && actions.actor.link.catalog.item(slot.item);
  if (!item) return exchange(container, index);
  const to = container === BAG ? chest?.id ?? (isGear(item) && "worn") : BAG;
  if (to) return { type: "loot", container, index, to };
  return item.kind === "consumable" ? { type: "consume", index } : exchange(container, index);
};

/** @param {Actions} actions @param {string} label @param {string} container @param {Slot[]} slots */
function slotGrid(actions, label, container, slots, first = 0) {
  const { actor } = actions, { catalog } = actor.link;
  /** @param {Event} event @param {number} i */
  const pressQuickly = (event, i) => {
    event.preventDefault();
    actor.intend(press(actions, container, first + i, true));
  };
  return h("div", { class: "slots", role: "group", "aria-label": label, onkeydown: roam }, slots.map((slot, i) =>
    button(stackFace(catalog, slot), (event) => actor.intend(press(actions, container, first + i, event.shiftKey)), {
      class: slot?.label ? "slot labelled" : "slot",
      tabindex: i === 0 ? 0 : -1,
      "aria-label": slot ? stackName(catalog, slot) : "Empty",
      title: slot ? `${stackName(catalog, slot)}\n${stackTraits(catalog, slot)}`.trim() : undefined,
      oncontextmenu: (/** @type {Event} */ event) => pressQuickly(event, i),
      onkeydown: (/** @type {KeyboardEvent} */ event) =>
        (event.key === "Enter" && event.shiftKey && !event.repeat ? pressQuickly(event, i) : undefined),
    })));
}

/** @param {Actions} actions @param {string} label @param {Intent} intent */
const offer = (actions, label, intent) => button(label, () => actions.actor.intend(intent), { class: "small" });

/** @param {Actions} actions @param {Player} you */
export function handPanel(actions, you) {
  const { catalog } = actions.actor.link, held = you.cursor, item = held && catalog.item(held.item);
  const usual = item && isBlock(item) ? "Click a cell in reach to place it."
    : held ? stackTraits(catalog, held) : "Click a slot to take it.";
  const hint = actions.breaking ? "Click a block to mine it, or anybody to hit them." : usual;
  return h("section", { class: "hand", "aria-label": "Hand" },
    h("span", { class: "slot" }, stackFace(catalog, held)),
    h("div", {}, h("strong", {}, held ? stackName(catalog, held) : "Empty hand"), h("p", { class: "muted small", title: hint }, hint)),
    h("div", { class: "row" },
      button("Mine or hit", () => actions.setBreaking(!actions.breaking), {
        class: "small", "aria-pressed": actions.breaking, title: "Makes the next click on the map a right click",
      }),
      item && [
        offer(actions, "Put away", () => ({ type: "store", container: BAG })),
        offer(actions, "Drop", () => ({ type: "drop" })),
        isGear(item) && offer(actions, "Equip", () => ({ type: "loot", container: "cursor", to: "worn" })),
        item.kind === "consumable" && offer(actions, "Consume", () => ({ type: "consume" })),
        item.kind !== "consumable" && !isBlock(item) && offer(actions, "Use", (now) => ({ type: "use", at: actions.aimed(now) })),
      ]));
}

/** @param {Actions} actions @param {Player} you */
export function gearPanel(actions, you) {
  return h("section", { class: "gear" }, [["Weapon", "weapon"], ["Armor", "armor"], ["Equipment", "equipment"]].map(([label, container]) =>
    h("div", {}, h("h2", {}, label), slotGrid(actions, label, container, slotsOf(you, container) ?? []))));
}

/** Shows the rows that are in use, and at least one empty slot. @param {Actions} actions @param {Player} you */
export function bagPanel(actions, you) {
  const rows = Math.max(Math.ceil((you.inventory.findLastIndex(Boolean) + 2) / BAG_COLUMNS), 2);
  return h("section", { class: "bag" },
    h("h2", {}, "Bag", h("span", {}, `${you.inventory.filter(Boolean).length} of ${you.inventory.length}`)),
    slotGrid(actions, "Bag", BAG, you.inventory.slice(0, rows * BAG_COLUMNS)));
}

/** Shows a chest's slots section by section, and then any others. @param {Actions} actions @param {Chest} chest */
function sectionGrids(actions, chest) {
  const { catalog } = actions.actor.link, slots = chest.slots ?? [];
  let first = 0;
  const grids = (catalog.item(chest.item).sections ?? []).map(({ name, size, accepts, take_only }) => {
    const note = take_only ? "take only" : accepts && catalog.selectorName(accepts);
    const grid = slotGrid(actions, name, chest.id, slots.slice(first, first + size), first);
    first += size;
    return h("div", { class: "part" }, h("h3", {}, name, note && h("span", {}, note)), grid);
  });
  return [
    grids.length > 0 && h("div", { class: "parts" }, grids),
    first < slots.length && slotGrid(actions, "Chest", chest.id, slots.slice(first), first),
  ];
}

/** @param {Actions} actions @param {Chest | undefined} chest @param {() => void} close */
export function chestPanel(actions, chest, close) {
  if (!chest) return h("section", { hidden: true });
  return h("section", { class: "chest" },
    h("h2", {}, actions.actor.link.catalog.item(chest.item).name),
    sectionGrids(actions, chest),
    h("div", { class: "row" },
      offer(actions, "Take all", () => ({ type: "loot", container: chest.id, all: true })),
      offer(actions, "Pick up", () => actions.mine(chest.at)),
      button("Close", close, { class: "small" })));
}

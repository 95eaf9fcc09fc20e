// The panels for what a player holds, wears and keeps.
import { isBlock, isGear } from "../catalog.js";
import { button, h, roam } from "../dom.js";
import { itemIcon } from "../map/art.js";
import * as hands from "./hands.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Chest, Player, Slot, Stack } from "../types.js" */
/** @import { Actions } from "./actions.js" */
/** @import { Intent } from "./actor.js" */

const { BAG } = hands;
const BAG_COLUMNS = 9; // as in play.css

/** @param {Catalog} catalog @param {Stack} stack */
function stackName(catalog, stack) {
  return `${stack.count > 1 ? `${stack.count} ` : ""}${catalog.nameOf(stack)}`;
}

/** @param {Catalog} catalog @param {Stack} stack */
function stackTraits(catalog, stack) {
  const enchantments = (stack.enchantments ?? []).map(({ effect, value }) => `${catalog.effectName(effect)} ${value}`);
  return [...catalog.traits(catalog.item(stack.item)), ...enchantments].join(", ");
}

/** @param {Catalog} catalog @param {Slot} slot */
function contents(catalog, slot) {
  return slot && [itemIcon(catalog, slot.item), slot.count > 1 && h("span", { class: "count" }, slot.count)];
}

/** @param {Actions} actions @param {string} label @param {string} container @param {Slot[]} slots */
function slotGrid(actions, label, container, slots) {
  const { catalog } = actions.actor.link;
  /** @param {number} index @param {boolean} quick @returns {Intent} */
  const press = (index, quick) => (you, scene) => {
    const chest = actions.openChest(you, scene), place = { container, index };
    const slot = (hands.slotsOf(you, container) ?? chest?.slots)?.[index] ?? null;
    if (!quick || !slot) return hands.swap(you, place, slot);
    if (container === BAG && !chest) return hands.apply(catalog, you, index) ?? hands.swap(you, place, slot);
    return [...hands.free(you), hands.loot(place), hands.store(container === BAG ? chest?.id : BAG)];
  };
  /** @param {Event} event @param {number} index */
  const pressQuickly = (event, index) => {
    event.preventDefault();
    actions.actor.intend(press(index, true));
  };
  return h("div", { class: "slots", role: "group", "aria-label": label, onkeydown: roam }, slots.map((slot, index) =>
    button(contents(catalog, slot), (event) => actions.actor.intend(press(index, event.shiftKey)), {
      class: "slot",
      tabindex: index === 0 ? 0 : -1,
      "aria-label": slot ? stackName(catalog, slot) : "Empty",
      title: slot ? `${stackName(catalog, slot)}\n${stackTraits(catalog, slot)}`.trim() : undefined,
      oncontextmenu: (/** @type {Event} */ event) => pressQuickly(event, index),
      onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && event.shiftKey ? pressQuickly(event, index) : undefined,
    })));
}

/** @param {Actions} actions @param {Player} you */
export function handPanel(actions, you) {
  const { catalog } = actions.actor.link, held = you.cursor, item = held && catalog.item(held.item);
  /** @param {string} label @param {Intent} intent */
  const offer = (label, intent) => button(label, () => actions.actor.intend(intent), { class: "small" });
  const hint = item && isBlock(item) ? "Click an empty cell to place it." : held ? stackTraits(catalog, held) : "Click a slot to take it.";
  return h("section", { class: "hand", "aria-label": "Hand" },
    h("span", { class: "slot" }, contents(catalog, held)),
    h("div", {}, h("strong", {}, held ? stackName(catalog, held) : "Empty hand"), h("p", { class: "muted small", title: hint }, hint)),
    h("div", { class: "row" }, item && [
      isGear(item) && offer("Equip", (now) => hands.wearHeld(now, item.kind)),
      item.kind === "consumable" && offer("Consume", () => [{ type: "consume" }]),
      item.kind !== "consumable" && !isBlock(item) && offer("Use", (now) => [{ type: "use", at: actions.aimed(now) }]),
      offer("Put away", hands.free),
      offer("Drop", () => [{ type: "drop" }]),
    ]));
}

/** @param {Actions} actions @param {Player} you */
export function gearPanel(actions, you) {
  return h("section", { class: "gear" }, [["Weapon", "weapon"], ["Armor", "armor"], ["Equipment", "equipment"]].map(([label, container]) =>
    h("div", {}, h("h2", {}, label), slotGrid(actions, label, container, hands.slotsOf(you, container) ?? []))));
}

/** Shows the rows that are in use, and at least one empty slot. @param {Actions} actions @param {Player} you */
export function bagPanel(actions, you) {
  const rows = Math.max(Math.ceil((you.inventory.findLastIndex(Boolean) + 2) / BAG_COLUMNS), 2);
  return h("section", { class: "bag" },
    h("h2", {}, "Bag", h("span", {}, `${you.inventory.filter(Boolean).length} of ${you.inventory.length}`)),
    slotGrid(actions, "Bag", BAG, you.inventory.slice(0, rows * BAG_COLUMNS)));
}

/** @param {Actions} actions @param {Chest | undefined} chest @param {() => void} close */
export function chestPanel(actions, chest, close) {
  if (!chest) return h("section", { hidden: true });
  const { actor } = actions, slots = chest.slots ?? [];
  /** @type {Intent} */
  const takeAll = (you) => [
    ...hands.free(you), ...slots.flatMap((slot, index) => (slot ? [hands.loot({ container: chest.id, index }), hands.store()] : [])),
  ];
  return h("section", { class: "chest" },
    h("h2", {}, actor.link.catalog.item(chest.item).name),
    slotGrid(actions, "Chest", chest.id, slots),
    h("div", { class: "row" },
      button("Take all", () => actor.intend(takeAll), { class: "small" }),
      button("Pick up", () => actor.intend((you, scene) => actions.mine(you, scene, chest.at)), { class: "small" }),
      button("Close", close, { class: "small" })));
}

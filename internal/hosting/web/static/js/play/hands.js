// All that a player carries passes through their cursor. A plan is the requests that do one thing,
// which are sent in turn until one is rejected.
import { isBlock, isGear } from "../catalog.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Player, Recipe, Request, Slot } from "../types.js" */

/** @typedef {{container: string, index: number}} Place */
/** @typedef {Request[]} Plan */

export const BAG = "inventory";

/** @param {string} [container] @param {number} [index] a slot to swap with @returns {Request} */
export const store = (container = BAG, index = undefined) => ({ type: "store", container, index });

/** @param {Place} place @returns {Request} */
export const loot = ({ container, index }) => ({ type: "loot", container, index });

/** Empties the cursor into the bag. @param {Player} you @returns {Plan} */
export const free = (you) => (you.cursor ? [store()] : []);

/** Swaps the cursor with a slot, or adds to the like. @param {Player} you @param {Place} place @param {Slot} slot @returns {Plan} */
export function swap(you, place, slot) {
  if (!you.cursor) return slot ? [loot(place)] : [];
  if (slot?.item === you.cursor.item && slot.label === you.cursor.label && place.container === BAG) return [store()];
  return [store(place.container, place.index)];
}

/** Puts on the gear on the cursor; what it replaces goes in the bag. @param {Player} you @param {string} kind @returns {Plan} */
export function wearHeld(you, kind) {
  if (kind !== "weapon" && kind !== "armor") return [store(kind)];
  return you[kind] ? [store(kind, 0), store()] : [store(kind)];
}

/**
 * Does something with a stack of the bag, and gives the cursor back what it had. Swapping needs no room.
 * @param {Player} you @param {number} index @param {Request} request @param {boolean} leaves whether that leaves anything on the cursor
 * @returns {Plan}
 */
function borrow(you, index, request, leaves) {
  const take = loot({ container: BAG, index }), exchange = store(BAG, index);
  return [you.cursor ? exchange : take, request, ...(leaves ? [exchange] : you.cursor ? [take] : [])];
}

/** Wears or consumes a stack of the bag, if it is for that. @param {Catalog} catalog @param {Player} you @param {number} index */
export function apply(catalog, you, index) {
  const stack = you.inventory[index], kind = stack && catalog.item(stack.item).kind;
  if (stack && kind === "consumable") return borrow(you, index, { type: "consume" }, stack.count > 1);
  if (kind === "weapon" || kind === "armor") return borrow(you, index, store(kind, 0), Boolean(you[kind]));
  return kind === "equipment" ? borrow(you, index, store(kind), false) : undefined;
}

/**
 * Wields the best weapon for a job, if it is better than the wielded one.
 * @param {Catalog} catalog @param {Player} you @param {"damage" | "mining_power"} job @returns {Plan}
 */
export function wieldBest(catalog, you, job) {
  /** @param {Slot} slot */
  const worth = (slot) => (slot && catalog.item(slot.item)[job]) || 0;
  const best = Math.max(...you.inventory.map(worth), worth(you.cursor));
  if (best <= worth(you.weapon)) return [];
  if (best === worth(you.cursor)) return [store("weapon", 0)];
  return apply(catalog, you, you.inventory.findIndex((slot) => worth(slot) === best)) ?? [];
}

/** Counts what a recipe may take: the bag, and the cursor, which is emptied into it. @param {Player} you */
export function ingredients(you) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const stack of [...you.inventory, you.cursor]) {
    if (stack && !stack.slots?.some(Boolean)) counts.set(stack.item, (counts.get(stack.item) ?? 0) + stack.count);
  }
  return counts;
}

/**
 * A block stays on the cursor to be placed, gear is put on if its slot is empty, and the rest goes in the bag.
 * @param {Catalog} catalog @param {Player} you @param {Recipe} recipe @returns {Plan}
 */
export function craft(catalog, you, recipe) {
  const output = catalog.item(recipe.output), plan = [...free(you), { type: "craft", recipe: recipe.id }];
  if (isBlock(output)) return plan;
  return [...plan, store(isGear(output) && slotsOf(you, output.kind)?.includes(null) ? output.kind : BAG)];
}

/** @param {Player} you @param {string} container @returns {Slot[] | undefined} nothing unless it is one of their own */
export function slotsOf(you, container) {
  if (container === "weapon" || container === "armor") return [you[container]];
  return container === BAG || container === "equipment" ? you[container] : undefined;
}

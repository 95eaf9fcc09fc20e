// Puts rejections and events into a player's words.
import { sentence } from "../words.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Entity, GameEvent, Point, Request, Result } from "../types.js" */

/** By "type code", or else by code. The server's own words serve for the rest, such as a script's. */
const REJECTIONS = new Map(Object.entries({
  "out_of_reach": "That is out of reach. Move closer.",
  "out_of_bounds": "The world ends here.",
  "too_far": "You cannot move that far at once.",
  "move blocked": "Something is in the way.",
  "place blocked": "There is a block there already.",
  "drop blocked": "There is a block there.",
  "occupied": "Somebody is standing there.",
  "no_block": "There is nothing to mine there.",
  "mine no_room": "Your bag is full.",
  "store no_room": "There is no room for that.",
  "cursor_empty": "Your hand is empty. Take something from your bag first.",
  "cursor_full": "Your hand is full. Put that away first.",
  "place wrong_kind": "What you hold is not a block.",
  "consume wrong_kind": "You cannot eat or drink that.",
  "use wrong_kind": "What you hold has no special use.",
  "store wrong_kind": "That does not go in this slot.",
  "empty_slot": "That slot is empty.",
  "consume nothing_here": "You have nothing that heals.",
  "not_hurt": "You are not hurt.",
  "too_fast": "Not so fast.",
  "loot no_room": "There is no room for that.",
  "loot wrong_kind": "That does not go there.",
  "pick_up no_room": "Your bag is full.",
  "craft no_room": "Your bag is full.",
  "nothing_here": "Nothing lies within reach.",
  "unknown_container": "That chest is gone.",
  "hit unknown_entity": "They are gone.",
  "paused": "The world is paused until somebody joins.",
}));

/** @param {Catalog} catalog @param {Scene} scene @param {Request} request @param {Result} result */
export function explain(catalog, scene, request, { code, error = "" }) {
  const block = code === "too_hard" && scene.block(/** @type {Point} */ (request.at));
  if (block) {
    const { name, hardness = 0 } = catalog.item(block);
    const [tool] = catalog.content.items.filter((item) => (item.mining_power ?? 0) >= hardness)
      .sort((a, b) => (a.mining_power ?? 0) - (b.mining_power ?? 0));
    return `${name} is too hard. ${tool ? `It takes ${tool.name} or better.` : "No tool can mine it."}`;
  }
  if (code === "script_error" || code === "script_limit") return `A script failed, so nothing happened: ${error}`;
  return REJECTIONS.get(`${request.type} ${code}`) ?? REJECTIONS.get(code ?? "") ?? sentence(error);
}

/** @param {Catalog} catalog @param {Entity} entity */
export function nameOf(catalog, entity) {
  return entity.kind === "mob" ? catalog.mob(entity.name).name : entity.name;
}

const VERBS = new Map(Object.entries({
  mined: "mined", placed: "placed", crafted: "crafted", found: "found", consumed: "consumed", picked_up: "picked up", dropped: "dropped",
}));
const UNSAID = ["stored", "looted", "used", "heal", "open_dialog"]; // the page shows these in other ways

/** Whether an event is only somebody else's everyday work. @param {GameEvent} event @param {string} player who reads it */
export const isAside = ({ event, actor }, player) => VERBS.has(event) && actor !== player;

/** Says who or what did some damage. @param {GameEvent} event @param {(id: string) => string} who */
function blame({ by, cause, target }, who) {
  const how = typeof cause === "string" && cause !== "hit" ? cause.replaceAll("_", " ") : "";
  if (typeof by !== "string" || by === target) return how && ` from ${how}`;
  return ` from ${who(by)}${how && ` (${how})`}`;
}

/**
 * @param {Catalog} catalog @param {GameEvent} event @param {(id: string) => string} who @param {string} player who reads it
 * @returns {string | undefined}
 */
export function narrate(catalog, event, who, player) {
  const { actor = "", target = "", item = "", amount = 1 } = event, verb = VERBS.get(event.event);
  if (verb) return `${who(actor)} ${verb} ${amount > 1 ? `${amount} ` : ""}${item ? catalog.item(item).name : "something"}`;
  if (event.event === "said" && typeof event.text === "string") {
    const listener = typeof event.to === "string" ? ` to ${who(event.to)}` : "";
    return actor ? `${who(actor)}${listener}: ${event.text}` : event.text;
  }
  if (event.event === "damage") return target === player ? `You took ${amount} damage${blame(event, who)}` : undefined;
  if (event.event === "death" && event.by === player) return `${who(target)} died`;
  if (event.event === "death" && typeof event.by === "string") return `${who(event.by)} killed ${target === player ? "you" : who(target)}`;
  if (event.event === "death") return `${who(target)} died${blame(event, who)}`;
  if (event.event === "effect_expired") return `${who(target)} lost ${catalog.effectName(String(event.effect))}`;
  if (UNSAID.includes(event.event)) return undefined;
  const words = event.text ?? event.message ?? event.error; // a pack's event that has none is meant for programs
  return words && typeof words === "string" ? `${event.event.replaceAll("_", " ")}: ${words}` : undefined;
}

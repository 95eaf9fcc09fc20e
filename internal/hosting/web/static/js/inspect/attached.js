// Lists the data and the timers that packs keep on things.
import { h } from "../dom.js";
import { brief, figure } from "../words.js";
/** @import { Attached, View } from "../types.js" */

const MAX_LISTED = 100;
const LONGEST = 400; // characters of one thing's data
const HOLDERS = ["cursor", "weapon", "armor", "equipment", "inventory", "slots", "stacks"];

/**
 * Yields a thing, if anything is attached to it, and then the stacks in it likewise. Paths are as in the table of changes.
 * @param {string} name @param {Attached & {at?: unknown}} thing @returns {Generator<[string, Attached]>}
 */
function* attachedIn(name, thing) {
  if (thing.data || thing.timer) yield [name, thing];
  for (const holder of HOLDERS) {
    const held = /** @type {Record<string, Attached | (Attached | null)[] | null>} */ (/** @type {unknown} */ (thing))[holder];
    if (!Array.isArray(held)) {
      if (held) yield* attachedIn(`${name} ${holder}`, held);
      continue;
    }
    for (const [index, stack] of held.entries()) {
      if (stack) yield* attachedIn(`${name} ${holder}[${index}]`, stack);
    }
  }
}

/** Returns nothing if nothing in the view has any. @param {View} view */
export function attachedPanel({ entities, chests, ground, attached = [] }) {
  const all = [
    ...entities.flatMap((entity) => [...attachedIn(`${entity.kind} ${entity.id}`, entity)]),
    ...attached.flatMap((block) => [...attachedIn(`block [${block.at.join(", ")}]`, block)]),
    ...chests.flatMap((chest) => [...attachedIn(`chest ${chest.id}`, chest)]),
    ...ground.flatMap((pile) => [...attachedIn(`ground [${pile.at.join(", ")}]`, pile)]),
  ];
  if (all.length === 0) return undefined;
  return [
    h("h2", {}, "Data and timers", h("span", {}, "near the map's view")),
    all.slice(0, MAX_LISTED).map(([name, { data, timer }]) => h("p", { class: "small" },
      h("strong", {}, name), timer !== undefined && ` due on tick ${figure(timer)}`, " ", data && h("code", {}, brief(data, LONGEST)))),
    all.length > MAX_LISTED && h("p", { class: "muted small" }, `And ${figure(all.length - MAX_LISTED)} more.`),
  ];
}

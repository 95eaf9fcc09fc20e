// Reads statistics as one list of holders, and picks the items that were asked for.
import { termsOf } from "../words.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Counts, Statistics } from "../types.js" */

/**
 * @typedef {object} Holder
 * @property {"player" | "chest" | "ground"} kind
 * @property {string} id
 * @property {string} name
 * @property {string} note tells it from others of its name
 * @property {Counts} items
 * @property {Counts} metrics
 * @property {string} [item] the one that a chest is
 */

/** @param {Statistics} statistics @returns {Holder[]} */
export function holdersOf({ players, chests, ground }) {
  /** @type {Holder[]} */
  const holders = [];
  for (const [id, { name, online, items, metrics = {} }] of Object.entries(players)) {
    const note = [id !== name && id, !online && "has left"].filter(Boolean).join(", ");
    holders.push({ kind: "player", id, name, note, items, metrics });
  }
  for (const [id, { item, at, items }] of Object.entries(chests)) {
    holders.push({ kind: "chest", id, name: id, note: `[${at.join(", ")}]`, items, metrics: {}, item });
  }
  holders.push({ kind: "ground", id: "", name: "The ground", note: "", items: ground, metrics: {} });
  return holders;
}

/** Reads a count safely, though a pack may call an item "constructor". @param {Counts} counts @param {string} key */
export const countIn = (counts, key) => (Object.hasOwn(counts, key) ? counts[key] : undefined);

/**
 * Keeps the items that match any term of a search. A term that is some item's whole ID, name or #tag means only that,
 * and any other may be a part of one.
 * @param {Catalog} catalog @param {string[]} items @param {string} search
 */
export function itemsMatching(catalog, items, search) {
  const terms = termsOf(search.toLowerCase());
  if (terms.length === 0) return items;
  /** @param {string} id */
  const namesOf = (id) => [...catalog.selectors(id), catalog.item(id).name].map((name) => name.toLowerCase());
  const whole = new Set([...catalog.items.keys()].flatMap(namesOf));
  /** @param {string} name @param {string} term */
  const fits = (name, term) => (whole.has(term) ? name === term : name.includes(term) && name.startsWith("#") === term.startsWith("#"));
  return items.filter((id) => namesOf(id).some((name) => terms.some((term) => fits(name, term))));
}

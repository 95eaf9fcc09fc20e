// A tab's place within itself, such as a seq or an item. It is kept in the address, so that Back and a reload return to it.
import { fragment } from "./address.js";

/**
 * Writes some fields to the address, and takes out those that are empty.
 * @param {string} tab nothing is written once the address has moved on to another
 * @param {Record<string, string | number | undefined>} place @param {boolean} [isStep] Back returns to the place before
 */
export function keepPlace(tab, place, isStep = false) {
  const fields = fragment(), before = String(fields);
  if (fields.get("tab") !== tab) return;
  for (const [name, value] of Object.entries(place)) {
    if (value === undefined || value === "") fields.delete(name);
    else fields.set(name, String(value));
  }
  if (String(fields) !== before) history[isStep ? "pushState" : "replaceState"](null, "", `#${fields}`);
}

/**
 * Gives a tab the address's fields now, and whenever something else changes them.
 * @param {string} tab @param {AbortSignal} signal @param {(fields: URLSearchParams) => void} show
 */
export function followPlace(tab, signal, show) {
  const world = fragment().get("world");
  addEventListener("hashchange", () => {
    const fields = fragment(), staysInWorld = !world || fields.get("world") === world;
    if (fields.get("tab") === tab && staysInWorld) show(fields);
  }, { signal });
  show(fragment());
}

/** Reads a whole number that is 0 or more. @param {URLSearchParams} fields @param {string} name */
export function wholeNumberIn(fields, name) {
  const text = fields.get(name) ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

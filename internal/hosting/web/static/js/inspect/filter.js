// What a search of history asks for, in the address, in its form and in words.
import { h, render } from "../dom.js";
import { addressOf } from "../shell/address.js";
import { clockTime, termsOf } from "../words.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Point, Statistics } from "../types.js" */

/** Has every field. Their names are the route's. */
export const BLANK = {
  player: "", type: "", item: "", chest: "", cell: "", radius: "", from: "", to: "", since: "", until: "", rejected: "", order: "",
};

/** @typedef {Partial<typeof BLANK>} Filter */
/** @typedef {keyof Filter} Field */

const FIELDS = /** @type {Field[]} */ (Object.keys(BLANK));
const MAX_SUGGESTED = 500;

/** @param {(field: Field) => string | null} valueOf @returns {Filter} the fields that have a value */
function gather(valueOf) {
  return Object.fromEntries(FIELDS.map((field) => [field, valueOf(field)]).filter(([, value]) => value));
}

/** Returns the search that an address holds, if any. @param {URLSearchParams} fields */
export function filterIn(fields) {
  const filter = gather((field) => fields.get(field));
  return Object.keys(filter).length > 0 ? filter : undefined;
}

/** Returns the address of a search. @param {string} world @param {Filter} filter @param {number} [seq] the moment to show */
export function searchAddress(world, filter, seq) {
  return addressOf(world, "inspect", seq === undefined ? filter : { ...filter, seq: String(seq) });
}

/** @param {Filter} filter */
export function queryOf(filter) {
  return { ...filter, item: termsOf(filter.item ?? ""), order: filter.order === "oldest" ? undefined : "newest" };
}

/** @param {Filter} filter @returns {Point | undefined} */
export function cellIn({ cell = "" }) {
  const [, x, y] = cell.match(/^(\d{1,9}),(\d{1,9})$/) ?? [];
  return x ? [Number(x), Number(y)] : undefined;
}

/** @param {Filter} filter */
export function inWords({ player, type, item, chest, cell, radius, from, to, since, until, rejected }) {
  const parts = [
    player && `player ${player}`, type && `type ${type}`, item && `item ${item}`, chest && `chest ${chest}`,
    cell && `${radius ? `within ${radius} of` : "cell"} [${cell.replace(",", ", ")}]`,
    from && `from seq ${from}`, to && `to seq ${to}`, since && `since ${clockTime(since)}`, until && `until ${clockTime(until)}`,
    rejected && "rejected ones too",
  ];
  return `History: ${parts.filter(Boolean).join(", ") || "everything"}`;
}

/** Returns a time as a field for dates takes it, or "" for what is no time. @param {string} time */
function localTime(time) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 19) ?? "";
}

export class FilterForm {
  #players = h("datalist", { id: "search-players" });
  #items = h("datalist", { id: "search-items" });
  #chests = h("datalist", { id: "search-chests" });
  #inputs = {
    player: h("input", { list: this.#players.id, autocapitalize: "off" }),
    type: h("input", { placeholder: "mine", autocapitalize: "off" }),
    item: h("input", { list: this.#items.id, placeholder: "ID or #tag", autocapitalize: "off" }),
    chest: h("input", { list: this.#chests.id, autocapitalize: "off" }),
    cell: h("input", { placeholder: "X, Y", pattern: String.raw` *\d+ *, *\d+ *`, title: "Two whole numbers, such as 17, 8" }),
    radius: h("input", { type: "number", min: 0 }),
    from: h("input", { type: "number", min: 0 }),
    to: h("input", { type: "number", min: 0 }),
    since: h("input", { type: "datetime-local", step: 1 }),
    until: h("input", { type: "datetime-local", step: 1 }),
    rejected: h("input", { type: "checkbox", value: "true" }),
    order: h("input", { type: "checkbox", value: "oldest" }),
  };

  /** @param {(filter: Filter) => void} submit */
  constructor(submit) {
    /** @param {string} text @param {Field} field */
    const labelled = (text, field) => h("label", {}, text, this.#inputs[field]);
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      submit({ order: "newest", ...gather((field) => this.#read(field)) });
    };
    this.element = h("form", { onsubmit, autocomplete: "off" },
      labelled("Player", "player"), labelled("Type", "type"), labelled("Item", "item"), labelled("Chest", "chest"),
      labelled("Cell", "cell"), labelled("Radius", "radius"), labelled("From seq", "from"), labelled("To seq", "to"),
      labelled("Since", "since"), labelled("Until", "until"),
      h("label", {}, this.#inputs.rejected, "Rejected too"), h("label", {}, this.#inputs.order, "Oldest first"),
      h("div", { class: "row" }, h("button", { class: "primary" }, "Find"), h("button", { type: "reset" }, "Clear")),
      this.#players, this.#items, this.#chests);
  }

  /** @param {Field} field */
  #read(field) {
    const { type, value, checked } = this.#inputs[field];
    if (type === "checkbox") return checked ? value : "";
    if (type === "datetime-local") return value && new Date(value).toISOString();
    return field === "cell" ? value.replaceAll(" ", "") : value.trim();
  }

  /** @param {Filter} filter */
  fill(filter) {
    for (const field of FIELDS) {
      const input = this.#inputs[field];
      const value = filter[field] ?? "";
      if (input.type === "checkbox") input.checked = value === input.value;
      else input.value = input.type === "datetime-local" ? localTime(value) : value;
    }
  }

  /** @param {Catalog} catalog @param {Statistics} statistics */
  suggest(catalog, { players, chests }) {
    /** @param {Iterable<string>} values */
    const options = (values) => [...new Set(values)].slice(0, MAX_SUGGESTED).map((value) => h("option", { value }));
    render(this.#players, options(Object.keys(players)));
    render(this.#chests, options(Object.keys(chests)));
    render(this.#items, options(catalog.content.items.flatMap(({ id }) => catalog.selectors(id))));
  }
}

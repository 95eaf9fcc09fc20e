import { button, h, render } from "../dom.js";
import { followPlace, keepPlace } from "../shell/place.js";
import { Holdings } from "./holdings.js";
import { showValue } from "./parts.js";
import { Range } from "./range.js";
/** @import { Link } from "../net/link.js" */

const TAB = "stats";
const VIEWS = { "": "Holdings", charts: "Over time", flows: "Sources and sinks" };
/** The fields of the address. `held` is the item whose holders are charted. */
const BLANK = { view: "", item: "", holder: "", kind: "", at: "", sort: "", reversed: "", from: "", to: "", held: "" };

/** @typedef {typeof BLANK} Place */
/** @typedef {(change: Partial<Place>, isStep?: boolean) => void} Move Back undoes a step */

/** @param {URLSearchParams} fields */
function placeIn(fields) {
  const place = { ...BLANK };
  for (const name of /** @type {(keyof Place)[]} */ (Object.keys(BLANK))) place[name] = fields.get(name) ?? "";
  if (!Object.hasOwn(VIEWS, place.view)) place.view = "";
  return place;
}

/** The Statistics tab: its views, and the choice of items that they share. */
class StatisticsTab {
  #views = h("div", { class: "row sorts", role: "group", "aria-label": "Statistics" });
  #item = h("input", { type: "search", placeholder: "Items or #tags, with commas", "aria-label": "Items", autocapitalize: "off" });
  #place = BLANK;

  /** @param {Link} link @param {AbortSignal} signal */
  constructor(link, signal) {
    this.holdings = new Holdings(link, signal, this.#move);
    this.range = new Range(link, signal, this.#move);
    this.element = h("div", { class: "content stats" },
      h("div", { class: "row toolbar" }, this.#views, this.#item), this.holdings.element, this.range.element);
    this.#item.oninput = () => this.#move({ item: this.#item.value });
    link.loaded.listen(signal, () => this.show(this.#place));
  }

  /** @type {Move} */
  #move = (change, isStep) => {
    const place = { ...this.#place, ...change };
    keepPlace(TAB, place, isStep);
    this.show(place);
  };

  /** @param {Place} place */
  show(place) {
    this.#place = place;
    showValue(this.#item, place.item);
    render(this.#views, Object.entries(VIEWS).map(([view, label]) =>
      button(label, () => this.#move({ view }, true), { class: "quiet", "aria-pressed": view === place.view })));
    this.holdings.element.hidden = place.view !== "";
    this.range.element.hidden = place.view === "";
    (place.view ? this.range : this.holdings).show(place);
  }
}

/** @param {HTMLElement} root @param {Link} link @param {AbortSignal} signal */
export function showStatistics(root, link, signal) {
  const tab = new StatisticsTab(link, signal);
  root.append(tab.element);
  followPlace(TAB, signal, (fields) => tab.show(placeIn(fields)));
}

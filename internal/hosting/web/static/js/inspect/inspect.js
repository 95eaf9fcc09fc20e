import { Catalog } from "../catalog.js";
import { button, centre, h, render, roam } from "../dom.js";
import { followPlace, keepPlace, wholeNumberIn } from "../shell/place.js";
import { coalesce } from "../tasks.js";
import { clockTime, figure } from "../words.js";
import { attachedPanel } from "./attached.js";
import { BLANK, filterIn } from "./filter.js";
import { fork } from "./fork.js";
import { operatorMark } from "./origin.js";
import { pastMap, pastScreen } from "./past.js";
import { Search } from "./search.js";
import { chestAt, loadSpot } from "./spot.js";
import { inventoryPanel, isIdle, stepPanel, summary } from "./step.js";
/** @import { Link } from "../net/link.js" */
/** @import { History, Input, Point, Statistics, Step } from "../types.js" */
/** @import { Filter } from "./filter.js" */

const TAB = "inspect";
const LISTED = 30; // requests on each side of the chosen seq
const FOLLOW_MS = 500;
const MAX_LEAP = 100; // requests, for clicks that come faster than answers

/** @param {Input} input */
function rowOf(input) {
  return [
    h("span", { class: "seq" }, figure(input.seq)),
    h("span", { class: "what" }, summary(input)),
    input.operator && operatorMark("op"),
    input.time && h("time", { datetime: input.time, title: clockTime(input.time) }, new Date(input.time).toTimeString().slice(0, 5)),
  ];
}

/** Scrubs through a world's history. */
class Inspector {
  #slider = h("input", { type: "range", min: 0, max: 0, "aria-label": "Seq", oninput: () => this.#go(this.#slider.valueAsNumber) });
  #position = h("span", { class: "position" });
  #earlier = button("‹ Earlier", () => this.#leap(-1), { title: "The request before", repeats: true });
  #later = button("Later ›", () => this.#leap(1), { title: "The request after", repeats: true });
  #follow = button("Follow", () => this.#go(undefined), { title: "Keep up with the world" });
  #list = h("div", { class: "inputs", role: "group", "aria-label": "Requests", onkeydown: roam });
  #showList = button("Requests", () => this.#setSearching(false), { class: "quiet small" });
  #showSearch = button("Search", () => this.#setSearching(true), { class: "quiet small" });
  #spot = h("section", { class: "spot", "aria-label": "Contents", hidden: true });
  #step = h("section", { class: "step", "aria-label": "Request" });
  #attached = h("section", { "aria-label": "Data and timers", hidden: true });
  #inventories = h("section");

  /** Undefined while it follows the world. @type {number | undefined} */
  #chosen;
  /** How many requests Later has asked to go on by, or Earlier back. */
  #leaps = 0;
  /** The seq that is drawn. */
  #at = 0;
  /** Those around it. @type {Input[]} */
  #inputs = [];
  /** The rules there. */
  #catalog;
  /** The holdings there. @type {Statistics | undefined} */
  #statistics;

  /** @param {Link} link @param {AbortSignal} signal */
  constructor(link, signal) {
    this.link = link;
    this.signal = signal;
    this.#catalog = link.catalog;
    this.past = link.catalog.playsOnMap ? pastMap(link, signal, (cell) => this.#pick(cell)) : pastScreen(link, signal);
    this.search = new Search(link, signal, { find: (filter) => this.#find(filter), go: (seq) => this.#go(seq) });
    this.load = coalesce(() => this.#load(), 0, signal);
    this.land = coalesce(() => this.#land(), 0, signal);
    this.element = h("div", { class: "inspect" },
      h("div", { class: "stage" }, this.past.element),
      h("div", { class: "timeline" }, this.#slider, h("div", { class: "row" },
        this.#earlier, this.#later, this.#follow, this.#position,
        button("Fork here", () => fork(link, this.#slider.valueAsNumber, signal), { class: "primary" }))),
      this.#spot,
      h("section", { class: "history" },
        h("div", { class: "row sorts" }, this.#showList, this.#showSearch), this.#list, this.search.element),
      h("aside", { class: "panels" }, this.#step, this.#attached, this.#inventories));
    link.stream.updated.listen(signal, () => this.#drawPosition());
    link.changed.listen(signal, coalesce(async () => {
      const listIsShort = this.#inputs.filter(({ seq }) => seq > this.#at).length < LISTED;
      if (this.#chosen === undefined || listIsShort) await this.load();
    }, FOLLOW_MS, signal));
  }

  start() {
    followPlace(TAB, this.signal, (fields) => {
      this.search.show(filterIn(fields));
      this.#drawMode(this.search.filter !== undefined);
      this.#go(wholeNumberIn(fields, "seq"));
    });
  }

  /** Shows the search or the list of requests. Going back to the list ends the search. @param {boolean} searching */
  #setSearching(searching) {
    if (searching) this.#drawMode(true);
    else this.#find(undefined);
  }

  /** @param {boolean} searching */
  #drawMode(searching) {
    this.element.classList.toggle("searching", searching);
    this.#showList.ariaPressed = String(!searching);
    this.#showSearch.ariaPressed = String(searching);
    this.#list.hidden = searching;
    this.search.element.hidden = !searching;
    centre(this.#list, this.#list.querySelector("[aria-current=true]"));
  }

  /** Starts a search, or ends it. Back undoes either. @param {Filter | undefined} filter */
  #find(filter) {
    keepPlace(TAB, { ...BLANK, ...filter }, true);
    this.search.start(filter);
    this.#drawMode(filter !== undefined);
    this.load();
  }

  /** Shows the history of a cell, or of the chest that is there. @param {Point} cell */
  #pick(cell) {
    const chest = this.#statistics && chestAt(this.#statistics, cell);
    this.#find(chest ? { chest } : { cell: String(cell) });
  }

  /** @param {number | undefined} seq */
  #go(seq) {
    this.#leaps = 0;
    this.#choose(seq);
  }

  /** @param {number | undefined} seq */
  #choose(seq) {
    this.#chosen = seq;
    this.#drawPosition();
    this.load();
  }

  /** Goes to the nearest request on one side, past any ticks. @param {number} side */
  #leap(side) {
    this.#leaps += side;
    this.land();
  }

  /** Asks the server where the leaps end, since the list may still be that of another seq. */
  async #land() {
    const from = this.#chosen, count = Math.min(Math.abs(this.#leaps), MAX_LEAP), back = this.#leaps < 0;
    this.#leaps = 0;
    if (count === 0 || (!back && from === undefined)) return;
    const query = from === undefined ? { limit: count + 1 } // the last request is the one that is shown
      : back ? { to: Math.max(from - 1, 0), limit: count } : { from: from + 1, limit: count };
    /** @type {History} */
    const { inputs, oldest } = await this.link.get("history", this.signal, query);
    if (this.#chosen !== from) return;
    if (inputs.length < query.limit) this.#choose(back ? oldest : undefined);
    else this.#choose(inputs.at(back ? 0 : -1)?.seq);
  }

  #drawPosition() {
    const latest = Math.max(this.link.stream.seq ?? 0, this.#at), at = this.#chosen ?? latest;
    this.#slider.max = String(latest);
    if (this.#slider.valueAsNumber !== at) this.#slider.valueAsNumber = at;
    this.#follow.ariaPressed = String(this.#chosen === undefined);
    render(this.#position, h("strong", {}, `Seq ${figure(at)}`), ` of ${figure(latest)}`);
  }

  async #load() {
    const { link, signal } = this, chosen = this.#chosen;
    keepPlace(TAB, { seq: chosen });
    /** @type {History} */
    const before = await link.get("history", signal, { to: chosen, limit: LISTED });
    const at = Math.min(Math.max(chosen ?? before.seq, before.oldest), before.seq);
    if (chosen !== undefined && chosen === this.#chosen) this.#chosen = at; // an address may name a seq that the world lacks
    const [after, step, statistics] = await Promise.all([
      /** @type {Promise<History>} */ (link.get("history", signal, { from: at + 1, limit: LISTED })),
      this.#stepAt(chosen === undefined ? before.inputs.at(-1)?.seq ?? 0 : at, before),
      link.get("stats", signal, { at }),
      this.#loadCatalog(at),
    ]);
    const { filter } = this.search;
    const spot = await loadSpot(link, signal, { at, statistics, catalog: this.#catalog }, filter, (other) => this.#find(other));
    const view = await this.past.show(at, step, this.#catalog, spot?.cell);
    const moved = at !== this.#at;
    [this.#at, this.#inputs, this.#slider.min] = [at, [...before.inputs, ...after.inputs], String(before.oldest)];
    this.#drawPosition();
    this.#drawList(before.inputs.at(-1), moved);
    this.#statistics = statistics;
    this.search.showMoment(at, statistics);
    this.#spot.hidden = !spot;
    render(this.#spot, spot?.panel);
    render(this.#step, stepPanel(step, at));
    const attached = view && attachedPanel(view);
    this.#attached.hidden = !attached;
    render(this.#attached, attached || []);
    render(this.#inventories, this.#catalog.content.items.length > 0 && inventoryPanel(this.#catalog, statistics, filter?.player));
  }

  /** Most seqs are ticks in which nothing happens, and for those the last request says more. @param {number} at @param {History} before */
  async #stepAt(at, { oldest, inputs }) {
    /** @param {number} seq @returns {Promise<Step | undefined>} */
    const fetchStep = async (seq) => (seq > oldest ? this.link.get(`history/${seq}`, this.signal) : undefined);
    const step = await fetchStep(at);
    return step && isIdle(step) ? fetchStep(inputs.at(-1)?.seq ?? 0) : step;
  }

  /** @param {number} at */
  async #loadCatalog(at) {
    const { link, signal } = this, { packs } = await link.get("view", signal, { at, area: "0,0,1,1" });
    if (packs !== this.#catalog.content.digest) this.#catalog = await Catalog.load(await link.get("content", signal, { at }));
  }

  /** @param {Input | undefined} current @param {boolean} moved */
  #drawList(current, moved) {
    const focused = this.#list.contains(document.activeElement);
    render(this.#list, this.#inputs.length === 0 && h("p", { class: "muted" }, "None yet."), this.#inputs.map((input) =>
      button(rowOf(input), () => this.#go(input.seq), {
        "aria-current": input === current, tabindex: input === (current ?? this.#inputs[0]) ? 0 : -1,
      })));
    const row = /** @type {HTMLElement | null} */ (this.#list.querySelector("[aria-current=true]"));
    if (moved) centre(this.#list, row);
    if (moved && focused) row?.focus({ preventScroll: true });
  }
}

/** @param {HTMLElement} root @param {Link} link @param {AbortSignal} signal */
export function showInspect(root, link, signal) {
  const inspector = new Inspector(link, signal);
  root.append(inspector.element);
  inspector.start();
}

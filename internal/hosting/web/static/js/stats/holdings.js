import { button, h, render } from "../dom.js";
import { toast } from "../shell/notices.js";
import { coalesce, within } from "../tasks.js";
import { counted, figure, messageOf, termsOf } from "../words.js";
import { countIn, holdersOf, itemsMatching } from "./holders.js";
import { statisticsAt } from "./moment.js";
import { metricErrors, showValue } from "./parts.js";
import { BY_NAME, BY_SUM, columnsOf, holdingsTable, sorted } from "./table.js";
/** @import { Link } from "../net/link.js" */
/** @import { Statistics } from "../types.js" */
/** @import { Holder } from "./holders.js" */
/** @import { Move, Place } from "./stats.js" */

const ROWS = 50; // on a page
const MAX_COLUMNS = 150;
const KINDS = { "": "All holders", player: "Players", chest: "Chests", ground: "The ground" };

/** Keeps the holders of the chosen kind whose ID or name has a term of the search. @param {Holder[]} holders @param {Place} place */
function holdersMatching(holders, place) {
  const terms = termsOf(place.holder.toLowerCase());
  return holders.filter(({ kind }) => !place.kind || kind === place.kind)
    .filter(({ id, name }) => terms.length === 0 || terms.some((term) => `${id}\n${name}`.toLowerCase().includes(term)));
}

/** Shows who holds what at one seq. It keeps still until it is asked to refresh. */
export class Holdings {
  #holder = h("input", { type: "search", placeholder: "Holder", "aria-label": "Holder" });
  #kind = h("select", { "aria-label": "Kind of holder" }, Object.entries(KINDS).map(([value, text]) => h("option", { value }, text)));
  #at = h("input", { type: "number", min: 0, placeholder: "now" });
  #notes = h("div", { class: "notes" });
  #box = h("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": "Table" });
  #foot = h("div", { class: "row foot" });

  /** @type {Place | undefined} */
  #place;
  /** @type {Statistics | undefined} */
  #statistics;
  #failure = "";
  #page = 0;
  #loading = new AbortController();

  /** @param {Link} link @param {AbortSignal} signal @param {Move} move */
  constructor(link, signal, move) {
    this.link = link;
    this.signal = signal;
    this.move = move;
    this.draw = coalesce(async () => this.#draw(), 50, signal);
    this.#holder.oninput = () => move({ holder: this.#holder.value });
    this.#kind.onchange = () => move({ kind: this.#kind.value });
    this.#at.onchange = () => this.#at.reportValidity() && move({ at: this.#at.value }, true);
    this.element = h("div", { class: "view" },
      h("div", { class: "row controls" }, this.#holder, this.#kind, h("label", {}, "At seq", this.#at),
        button("Refresh", () => this.#load()),
        button([h("span", { class: "wordy" }, "Download "), "CSV"], () => this.#download(),
          { class: "last", "aria-label": "Download CSV", title: "Every holder of the items shown" })),
      this.#notes, this.#box, this.#foot);
  }

  /** @param {Place} place */
  show(place) {
    const before = this.#place;
    this.#place = place;
    this.#page = 0;
    this.#box.scrollTop = 0;
    showValue(this.#holder, place.holder);
    showValue(this.#kind, place.kind);
    showValue(this.#at, place.at);
    if (place.at !== before?.at) this.#load();
    this.draw();
  }

  async #load() {
    this.#loading.abort();
    const { signal } = (this.#loading = within(this.signal));
    try {
      this.#statistics = await statisticsAt(this.link, signal, this.#place?.at);
      this.#failure = "";
    } catch (error) {
      if (signal.aborted) return;
      this.#statistics = undefined;
      this.#failure = messageOf(error);
    }
    this.draw();
  }

  /** The items that were asked for, the most plentiful first. @param {Statistics} statistics @param {Place} place */
  #itemsOf({ totals }, place) {
    return itemsMatching(this.link.catalog, Object.keys(totals), place.item).sort((a, b) => totals[b] - totals[a]);
  }

  async #download() {
    if (!this.#statistics || !this.#place) return;
    const { api, path, world } = this.link;
    const item = this.#itemsOf(this.#statistics, this.#place);
    const { seq } = this.#statistics;
    if (item.length === 0 && this.#place.item) return toast("No item matches, so there is nothing to download.", "bad");
    try {
      const query = { at: seq, csv: "true", item: this.#place.item ? item : [] };
      const response = await api.open("GET", `${path}/stats`, this.signal, { query });
      const href = URL.createObjectURL(await response.blob());
      h("a", { href, download: `${world}-at-${seq}.csv` }).click();
      URL.revokeObjectURL(href);
    } catch (error) {
      if (!this.signal.aborted) toast(`The download failed. ${messageOf(error)}`, "bad");
    }
  }

  #draw() {
    if (this.#statistics && this.#place) return this.#drawTable(this.#statistics, this.#place);
    render(this.#notes);
    render(this.#box, h("p", { class: this.#failure ? "empty bad" : "empty", role: "status" }, this.#failure || "Counting…"));
    render(this.#foot);
  }

  /** @param {Statistics} statistics @param {Place} place */
  #drawTable(statistics, place) {
    const { catalog, world } = this.link;
    const asked = this.#itemsOf(statistics, place);
    const isNarrowed = Boolean(place.holder || place.kind);
    const holders = holdersMatching(holdersOf(statistics), place)
      .filter((holder) => !place.item || asked.some((item) => countIn(holder.items, item)));
    const items = asked.filter((item) => holders.some((holder) => countIn(holder.items, item)));
    const metrics = [...new Set(holders.flatMap((holder) => Object.keys(holder.metrics)))].sort();
    const columns = columnsOf(catalog, items, place.item ? [] : metrics);
    const canSort = place.sort === BY_NAME || columns.some(({ key }) => key === place.sort);
    const order = { key: canSort ? place.sort : BY_SUM, reversed: canSort && place.reversed !== "" };
    this.#page = Math.min(this.#page, Math.floor(Math.max(holders.length - 1, 0) / ROWS));
    render(this.#notes,
      h("div", { class: "row chips" }, Object.entries(statistics.metrics ?? {}).map(([name, value]) =>
        h("span", { class: "chip" }, name, h("strong", {}, figure(value))))),
      metricErrors(statistics.metric_errors));
    render(this.#box, holders.length === 0 ? h("p", { class: "empty" }, "Nothing matches.") : holdingsTable({
      catalog,
      world,
      seq: place.at ? statistics.seq : undefined,
      columns: columns.slice(0, MAX_COLUMNS),
      rows: sorted(holders, columns, order).slice(this.#page * ROWS, (this.#page + 1) * ROWS),
      counted: holders,
      totalName: isNarrowed ? "These holders" : "Everywhere",
      order,
      sort: ({ key, reversed }) => this.move({ sort: key, reversed: reversed ? "true" : "" }),
    }));
    render(this.#foot,
      h("span", { class: "muted small" }, `Tick ${figure(statistics.tick)} · seq ${figure(statistics.seq)}`,
        columns.length > MAX_COLUMNS && ` · Name items to see ${counted(columns.length - MAX_COLUMNS, "more column")}`),
      this.#pager(holders.length));
  }

  /** @param {number} count of all rows */
  #pager(count) {
    if (count <= ROWS) return h("span", { class: "muted small last" }, counted(count, "holder"));
    const start = this.#page * ROWS;
    const end = Math.min(start + ROWS, count);
    /** @param {number} pages */
    const turn = (pages) => {
      this.#page = Math.max(this.#page + pages, 0);
      this.#box.scrollTop = 0;
      this.draw();
    };
    return h("div", { class: "row last" },
      h("span", { class: "muted small" }, `${figure(start + 1)}–${figure(end)} of ${figure(count)}`),
      button("‹", () => turn(-1), { class: "small", "aria-label": "Previous page", disabled: start === 0, repeats: true }),
      button("›", () => turn(1), { class: "small", "aria-label": "Next page", disabled: end === count, repeats: true }));
  }
}

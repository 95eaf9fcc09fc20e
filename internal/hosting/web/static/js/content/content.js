import { button, h, render, roam } from "../dom.js";
import { followPlace, keepPlace, wholeNumberIn } from "../shell/place.js";
import { coalesce } from "../tasks.js";
import { figure } from "../words.js";
import { recipeGraph } from "./graph.js";
import { scriptPanel } from "./scripts.js";
import { searchIn } from "./search.js";
import { entriesOf, factPanel } from "./sorts.js";
import { revealMark, sourcePanels, sourcesOf } from "./source.js";
/** @import { Link } from "../net/link.js" */
/** @import { Scripts } from "../types.js" */
/** @import { Entry, Go, Place } from "./sorts.js" */

const TAB = "content";
const MAX_LISTED = 300;
const SCRIPTS_MS = 2000; // they are asked for, since a view or a key that fails causes no update

/** Browses a world's content. Only the operator gets its source and its scripts' figures. */
class Browser {
  #sorts = h("div", { class: "row sorts", role: "group", "aria-label": "Sorts" });
  #search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: () => this.#find() });
  #body = h("div", { class: "body" });
  #packs = h("p", { class: "muted small packs" });
  element = h("div", { class: "content" }, h("div", { class: "row toolbar" }, this.#sorts, this.#search), this.#body, this.#packs);

  /** @type {Map<string, string>} */
  #sources = new Map();
  /** Undefined until they have loaded. @type {Record<string, Entry[]> | undefined} */
  #entries;
  /** @type {Scripts | undefined} */
  #scripts;
  /** @type {Place} */
  #place = { sort: "" };

  /** @param {Link} link @param {AbortSignal} signal */
  constructor(link, signal) {
    this.link = link;
    const loadScripts = coalesce(async () => {
      this.#scripts = await link.get("scripts", signal);
      if (this.#sort === "Scripts") this.#draw();
      else this.#drawSorts();
    }, 0, signal);
    const load = coalesce(async () => {
      if (link.operator) this.#sources = sourcesOf((await link.get("packs", signal)).packs);
      this.#entries = entriesOf(link.catalog, this.#sources, this.#go);
      this.#show(this.#place);
      if (link.operator) loadScripts();
    }, 0, signal);
    link.loaded.listen(signal, load);
    const timer = setInterval(() => link.operator && !document.hidden && loadScripts(), SCRIPTS_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    followPlace(TAB, signal, (fields) => {
      const [sort, id, search] = ["sort", "id", "search"].map((name) => fields.get(name) ?? "");
      this.#show({ sort, id, search, line: wholeNumberIn(fields, "line") });
    });
    load();
  }

  /** @type {Go} */
  #go = (place) => this.#move(place, true);

  /** A search chooses its best match. */
  #find() {
    this.#move({ sort: this.#sort, search: this.#search.value }, false);
  }

  /** @param {Place} place @param {boolean} isStep Back undoes it */
  #move(place, isStep) {
    const { sort, id, line, search } = place;
    keepPlace(TAB, { sort, id, line, search }, isStep);
    this.#show(place);
  }

  /** @param {Place} place */
  #show(place) {
    this.#place = place;
    if (this.#search.value !== (place.search ?? "")) this.#search.value = place.search ?? "";
    if (!this.#entries) return;
    this.#draw();
    this.#reveal();
  }

  #available() {
    const filled = Object.entries(this.#entries ?? {}).filter(([, entries]) => entries.length > 0);
    return [...filled.flatMap(([sort]) => (sort === "Recipes" ? [sort, "Graph"] : sort)), ...(this.link.operator ? ["Scripts"] : [])];
  }

  get #sort() {
    const available = this.#available();
    return available.includes(this.#place.sort) ? this.#place.sort : available[0] ?? "";
  }

  get #wanted() {
    return this.#search.value.trim().toLowerCase();
  }

  #drawSorts() {
    const current = this.#sort, failures = this.#scripts?.failures.length, warnings = this.#scripts?.warnings.length;
    /** @param {string} sort */
    const badge = (sort) => {
      const count = sort === "Scripts" ? failures || warnings : this.#entries?.[sort]?.length;
      return count ? h("span", { class: sort !== "Scripts" ? "muted" : failures ? "chip bad" : "chip warn" }, figure(count)) : undefined;
    };
    render(this.#sorts, this.#available().map((sort) =>
      button([sort, badge(sort)], () => this.#go({ sort }), { class: "quiet", "aria-pressed": sort === current })));
  }

  #draw() {
    const { catalog } = this.link, { id = "", search } = this.#place, sort = this.#sort;
    /** @param {string} item */
    const trace = (item) => this.#go({ sort, search, id: item === id ? "" : item });
    this.#drawSorts();
    render(this.#packs, catalog.content.packs.map(({ name, version, description }) =>
      h("span", {}, h("strong", {}, name), version === "0" ? " " : ` ${version} `, description && `· ${description} `)));
    if (sort === "Graph") render(this.#body, recipeGraph(catalog, this.#wanted, id, trace));
    else if (sort === "Scripts") render(this.#body, this.#scripts && scriptPanel(this.#scripts, this.#wanted, this.#go));
    else render(this.#body, this.#listAndDetail());
  }

  #listAndDetail() {
    const { id, line, search } = this.#place, sort = this.#sort;
    const found = searchIn(this.#entries?.[sort] ?? [], this.#wanted,
      (entry) => entry.names ?? [entry.id, entry.name], ({ note = "" }) => note);
    const chosen = found.find((entry) => entry.id === id) ?? found.at(0);
    if (!chosen) return h("p", { class: "empty" }, sort ? "Nothing matches." : "These packs define no items, mobs or effects.");
    const listed = found.slice(0, MAX_LISTED), unlisted = found.length - listed.length;
    if (!listed.includes(chosen)) listed[MAX_LISTED - 1] = chosen;
    return [
      h("div", { class: "entries", role: "group", "aria-label": sort, onkeydown: roam },
        listed.map((entry) => button(
          [entry.icon?.(), h("span", {}, entry.name), h("span", { class: "muted small" }, entry.note)],
          () => this.#go({ sort, search, id: entry.id }), { "aria-current": entry === chosen, tabindex: entry === chosen ? 0 : -1 })),
        unlisted > 0 && h("p", { class: "muted small" }, `Search to see ${figure(unlisted)} more.`)),
      h("article", { class: "detail" }, factPanel(chosen),
        sourcePanels(this.#sources, chosen.id === id && line ? { ...chosen, line } : chosen)),
    ];
  }

  /** Scrolls to what is chosen, and to its lines. */
  #reveal() {
    for (const box of this.#body.querySelectorAll(".detail, .source pre")) box.scrollTo(0, 0);
    for (const source of this.#body.querySelectorAll(".source pre")) revealMark(source);
    const chosen = this.#body.querySelector(".entries [aria-current=true], .graph [aria-pressed=true]");
    chosen?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/** @param {HTMLElement} root @param {Link} link @param {AbortSignal} signal */
export function showContent(root, link, signal) {
  root.append(new Browser(link, signal).element);
}

import { button, centre, h, render, roam } from "../dom.js";
import { coalesce } from "../tasks.js";
import { recipeGraph } from "./graph.js";
import { scriptPanel } from "./scripts.js";
import { entriesOf, factPanel } from "./sorts.js";
import { sourcePanel, sourcesOf } from "./source.js";
/** @import { Link } from "../net/link.js" */
/** @import { Scripts } from "../types.js" */
/** @import { Entry, Go } from "./sorts.js" */

const MAX_LISTED = 300;
const SCRIPTS_MS = 1000;

/** Browses a world's content. Only the operator gets its source and its scripts' figures. */
class Browser {
  #sorts = h("div", { class: "row sorts", role: "group", "aria-label": "Sorts" });
  #search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: () => this.#draw() });
  #body = h("div", { class: "body" });
  #packs = h("p", { class: "muted small packs" });
  element = h("div", { class: "content" }, h("div", { class: "row toolbar" }, this.#sorts, this.#search), this.#body, this.#packs);

  /** @type {Map<string, string>} */
  #sources = new Map();
  /** @type {Record<string, Entry[]>} */
  #entries = {};
  /** @type {Scripts} */
  #scripts = { failures: [], profile: [] };
  /** @type {{sort: string, id: string, line?: number}} */
  #chosen = { sort: "", id: "" };

  /** @param {Link} link @param {AbortSignal} signal */
  constructor(link, signal) {
    this.link = link;
    const loadScripts = coalesce(async () => {
      this.#scripts = await link.get("scripts", signal);
      if (this.#chosen.sort === "Scripts") this.#draw();
      else if (this.#chosen.sort) this.#drawSorts();
    }, SCRIPTS_MS, signal);
    const load = coalesce(async () => {
      if (link.operator) this.#sources = sourcesOf((await link.get("packs", signal)).packs);
      this.#entries = entriesOf(link.catalog, this.#sources, this.#go);
      if (!this.#available().includes(this.#chosen.sort)) this.#chosen = { sort: this.#available()[0] ?? "", id: "" };
      this.#draw();
      this.#reveal();
      if (link.operator) loadScripts();
    }, 0, signal);
    link.loaded.listen(signal, load);
    if (link.operator) link.stream.updated.listen(signal, loadScripts);
    load();
  }

  /** @type {Go} */
  #go = (sort, id, line) => {
    if (sort !== this.#chosen.sort || !this.#found().some((entry) => entry.id === id)) this.#search.value = "";
    this.#chosen = { sort, id, line };
    this.#draw();
    this.#reveal();
  };

  #available() {
    const filled = Object.keys(this.#entries).filter((sort) => this.#entries[sort].length > 0);
    return [...filled.flatMap((sort) => (sort === "Recipes" ? [sort, "Graph"] : sort)), ...(this.link.operator ? ["Scripts"] : [])];
  }

  get #wanted() {
    return this.#search.value.trim().toLowerCase();
  }

  #found() {
    return (this.#entries[this.#chosen.sort] ?? []).filter(({ id, name, note = "" }) =>
      `${id} ${name} ${note}`.toLowerCase().includes(this.#wanted));
  }

  #drawSorts() {
    render(this.#sorts, this.#available().map((sort) => {
      const failing = sort === "Scripts" && this.#scripts.failures.length, count = failing || this.#entries[sort]?.length;
      return button([sort, count && h("span", { class: failing ? "chip bad" : "muted" }, count)], () => this.#go(sort, ""),
        { class: "quiet", "aria-pressed": sort === this.#chosen.sort });
    }));
  }

  #draw() {
    const { catalog } = this.link, { sort, id } = this.#chosen;
    /** @param {string} item */
    const trace = (item) => {
      this.#chosen.id = item === id ? "" : item;
      this.#draw();
    };
    this.#drawSorts();
    render(this.#packs, catalog.content.packs.map(({ name, version, description }) =>
      h("span", {}, h("strong", {}, name), version === "0" ? " " : ` ${version} `, description && `· ${description} `)));
    if (sort === "Graph") render(this.#body, recipeGraph(catalog, this.#wanted, id, trace));
    else if (sort === "Scripts") render(this.#body, scriptPanel(this.#scripts, this.#wanted, this.#go));
    else render(this.#body, this.#listAndDetail());
  }

  #listAndDetail() {
    const { sort, id, line } = this.#chosen, found = this.#found(), chosen = found.find((entry) => entry.id === id) ?? found.at(0);
    if (!chosen) return h("p", { class: "empty" }, sort ? "Nothing matches." : "These packs define no items, mobs or effects.");
    const listed = found.slice(0, MAX_LISTED), stop = listed.includes(chosen) ? chosen : listed[0];
    return [
      h("div", { class: "entries", role: "group", "aria-label": sort, onkeydown: roam },
        listed.map((entry) => button(
          [entry.icon?.(), h("span", {}, entry.name), h("span", { class: "muted small" }, entry.note)],
          () => this.#go(sort, entry.id), { "aria-current": entry === chosen, tabindex: entry === stop ? 0 : -1 })),
        found.length > MAX_LISTED && h("p", { class: "muted small" }, `Search to see ${found.length - MAX_LISTED} more.`)),
      h("article", { class: "detail" }, factPanel(chosen), sourcePanel(this.#sources, { file: chosen.file, line: line ?? chosen.line })),
    ];
  }

  /** Scrolls to the chosen entry and its line. */
  #reveal() {
    const source = this.#body.querySelector(".source pre");
    source?.scrollTo(0, 0);
    if (source) centre(source, source.querySelector("mark"));
    this.#body.querySelector(".entries [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }
}

/** @param {HTMLElement} root @param {Link} link @param {AbortSignal} signal */
export function showContent(root, link, signal) {
  root.append(new Browser(link, signal).element);
}

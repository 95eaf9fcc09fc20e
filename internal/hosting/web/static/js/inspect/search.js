import { button, h, render, roam } from "../dom.js";
import { progressOf } from "../shell/progress.js";
import { within } from "../tasks.js";
import { figure, messageOf, sentence } from "../words.js";
import { FilterForm, inWords, queryOf } from "./filter.js";
import { originOf } from "./origin.js";
/** @import { Link } from "../net/link.js" */
/** @import { Match, SearchPage, Statistics } from "../types.js" */
/** @import { Filter } from "./filter.js" */

const BATCH = 50; // matches that are looked for before the search waits to be asked for more

/** @param {Match} match */
function drawMatch(match) {
  return [
    h("span", { class: "row origin" }, originOf(match, match.type)),
    h("span", { class: "story" }, h("strong", {}, match.type), " ",
      match.code ? h("span", { class: "bad" }, `rejected (${match.code})`) : match.story),
    h("span", { class: "muted small" }, `seq ${figure(match.seq)} · tick ${figure(match.tick)}`),
  ];
}

/** Searches a world's history page by page, and lists the matches. */
export class Search {
  /** What is being searched for, if anything. @type {Filter | undefined} */
  filter;

  #form;
  #summary = h("summary", {}, "Filters");
  #details = h("details", { open: true }, this.#summary);
  #list = h("div", { class: "matches", role: "group", "aria-label": "Matches", onkeydown: roam });
  #outcome = h("div", { class: "outcome" });
  element = h("div", { class: "search" }, this.#details, this.#list, this.#outcome);

  /** @type {Match[]} */
  #matches = [];
  /** The last that came. @type {SearchPage | undefined} */
  #page;
  /** Stops the paging, while there is any. @type {AbortController | undefined} */
  #paging;
  #failure = "";
  /** The seq that the timeline shows. */
  #at = 0;

  /** @param {Link} link @param {AbortSignal} signal @param {{find: (filter: Filter) => void, go: (seq: number) => void}} timeline */
  constructor(link, signal, timeline) {
    this.link = link;
    this.signal = signal;
    this.timeline = timeline;
    this.#form = new FilterForm(timeline.find);
    this.#details.append(this.#form.element);
  }

  /** Starts a search, unless it is the one that is shown. @param {Filter | undefined} filter */
  show(filter) {
    /** @param {Filter | undefined} one */
    const key = (one) => JSON.stringify(one && Object.entries(one).sort());
    if (key(filter) !== key(this.filter)) this.start(filter);
  }

  /** @param {Filter | undefined} filter */
  start(filter) {
    const hadFocus = this.#details.contains(document.activeElement);
    this.#stop();
    this.filter = filter;
    this.#matches = [];
    this.#page = undefined;
    this.#failure = "";
    this.#form.fill(filter ?? {});
    this.#summary.textContent = filter ? inWords(filter) : "Filters";
    this.#details.open = !filter;
    if (hadFocus) this.#summary.focus();
    this.#drawMatches();
    this.#drawOutcome();
    this.#findMore();
  }

  /** Marks the match at a seq, and suggests the names that the world has there. @param {number} at @param {Statistics} statistics */
  showMoment(at, statistics) {
    this.#at = at;
    this.#drawMatches();
    if (!this.#form.element.contains(document.activeElement)) this.#form.suggest(this.link.catalog, statistics);
  }

  get #isDone() {
    return this.#page !== undefined && this.#page.cursor === undefined;
  }

  #stop() {
    this.#paging?.abort();
    this.#paging = undefined;
    this.#drawOutcome();
  }

  async #findMore() {
    if (!this.filter) return;
    const query = queryOf(this.filter);
    const wanted = this.#matches.length + BATCH;
    const { signal } = (this.#paging = within(this.signal));
    this.#failure = "";
    try {
      while (!this.#isDone && this.#matches.length < wanted) {
        this.#drawOutcome();
        /** @type {SearchPage} */
        const page = await this.link.get("search", signal, { ...query, cursor: this.#page?.cursor, limit: wanted - this.#matches.length });
        this.#page = page;
        this.#matches.push(...page.matches);
        if (page.matches.length > 0) this.#drawMatches();
      }
    } catch (error) {
      if (signal.aborted) return;
      this.#failure = messageOf(error);
    }
    if (this.#matches.length === 0) this.#details.open ||= Boolean(this.#failure || this.#page?.unknown);
    this.#stop();
  }

  /** How much of the range has been searched, from 0 to 1. */
  get #part() {
    if (this.#page?.cursor === undefined) return undefined;
    const { first, last, cursor } = this.#page;
    return (this.filter?.order === "oldest" ? cursor - first : last - cursor) / (last - first + 1);
  }

  #drawMatches() {
    const current = this.#matches.find(({ seq }) => seq === this.#at);
    render(this.#list, this.#matches.map((match) => button(drawMatch(match), () => this.timeline.go(match.seq), {
      "aria-current": match === current, tabindex: match === (current ?? this.#matches[0]) ? 0 : -1,
    })));
  }

  #drawOutcome() {
    render(this.#outcome, this.#paging ? progressOf("Searching", this.#part, () => this.#stop()) : this.#verdict());
  }

  #verdict() {
    if (!this.filter) return h("p", { class: "muted small" }, this.link.catalog.playsOnMap && "Or click a cell or a chest on the map.");
    if (this.#failure) return h("p", { class: "bad", role: "alert" }, this.#failure);
    const count = this.#matches.length;
    const found = count === 1 ? "1 match" : `${figure(count)} matches`;
    if (this.#isDone) {
      return h("p", { class: "muted small", role: "status" }, sentence(count > 0 ? found : this.#page?.unknown ?? "nothing matches"));
    }
    return h("div", { class: "row" },
      h("span", { class: "muted small", role: "status" }, `${found} in ${Math.floor((this.#part ?? 0) * 100)}% of the range.`),
      button("Find more", () => void this.#findMore(), { class: "small" }));
  }
}

import { h, render } from "../dom.js";
import { within } from "../tasks.js";
import { figure } from "../words.js";
import { COLORS, Chart, loadLibrary } from "./chart.js";
import { itemsMatching } from "./holders.js";
import { showValue } from "./parts.js";
/** @import uPlot from "uplot" */
/** @import { Catalog } from "../catalog.js" */
/** @import { Child } from "../dom.js" */
/** @import { Line, Samples } from "./samples.js" */
/** @import { Move, Place } from "./stats.js" */

/** @typedef {{key: string, title: Child, lines: Line[], noun: string, gap: 0 | null}} Figure `gap` stands for a missing value */

/** @param {Line} a @param {Line} b */
const byPeak = (a, b) => b.peak - a.peak;

/** Charts the totals of items, the holders of one of them, and each metric. */
export class Charts {
  element = h("div", { class: "charts" });
  #item = h("select", { "aria-label": "Item whose holders are charted" });
  /** @type {Map<string, {card: HTMLElement, note: HTMLElement, chart: Chart, life: AbortController}>} */
  #cards = new Map();

  /** @param {AbortSignal} signal @param {Move} move */
  constructor(signal, move) {
    this.signal = signal;
    this.move = move;
    this.#item.onchange = () => move({ held: this.#item.value });
  }

  /** @param {Catalog} catalog @param {Samples} samples @param {Place} place */
  async show(catalog, samples, place) {
    const Plot = await loadLibrary();
    this.signal.throwIfAborted();
    const figures = [...this.#itemFigures(catalog, samples, place), ...this.#metricFigures(samples)];
    for (const [key, { card, life }] of this.#cards) {
      if (figures.some((wanted) => wanted.key === key)) continue;
      life.abort();
      card.remove();
      this.#cards.delete(key);
    }
    figures.forEach((wanted, index) => {
      const { lines, noun, gap } = wanted;
      const { card, note, chart } = this.#cards.get(wanted.key) ?? this.#addCard(Plot, wanted);
      if (this.element.children[index] !== card) this.element.insertBefore(card, this.element.children[index] ?? null);
      const charted = lines.toSorted(byPeak).slice(0, COLORS.length);
      render(note, charted.length < lines.length && `The top ${charted.length} of ${figure(lines.length)} ${noun}`);
      chart.show(samples, charted.map(({ name, values }) => ({ name, values: samples.seqs.map((_, i) => values[i] ?? gap) })));
    });
  }

  /** @param {Catalog} catalog @param {Samples} samples @param {Place} place @returns {Figure[]} */
  #itemFigures(catalog, { totals, holdings }, place) {
    const items = itemsMatching(catalog, [...totals.keys()], place.item)
      .map((id) => ({ .../** @type {Line} */ (totals.get(id)), id, name: catalog.item(id).name })).sort(byPeak);
    if (items.length === 0) return [];
    const held = items.find(({ id }) => id === place.held) ?? items[0];
    render(this.#item, items.toSorted((a, b) => a.name.localeCompare(b.name)).map(({ id, name }) => h("option", { value: id }, name)));
    showValue(this.#item, held.id);
    return [
      { key: "totals", title: "Totals", lines: items, noun: "items", gap: 0 },
      { key: "holders", title: ["Holders of ", this.#item], lines: [...holdings.get(held.id)?.values() ?? []], noun: "holders", gap: 0 },
    ];
  }

  /** @param {Samples} samples @returns {Figure[]} */
  #metricFigures({ metrics }) {
    return [...metrics].map(([name, lines]) => ({ key: name, title: name, lines: [...lines.values()], noun: "players", gap: null }));
  }

  /** @param {typeof uPlot} Plot @param {Figure} figure */
  #addCard(Plot, { key, title }) {
    const life = within(this.signal);
    const chart = new Chart(Plot, life.signal, (from, to) => this.move({ from: String(from), to: String(to) }, true));
    const note = h("span", { class: "muted small" });
    const caption = h("figcaption", { class: "row" }, h("strong", { class: "row" }, title), note);
    const card = h("figure", { class: "card" }, caption, chart.element);
    const parts = { card, note, chart, life };
    this.#cards.set(key, parts);
    return parts;
  }
}

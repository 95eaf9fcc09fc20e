// A line chart, by uPlot, which is fetched when the first one is needed.
import { h } from "../dom.js";
import { figure } from "../words.js";
/** @import uPlot from "uplot" */
/** @import { Samples } from "./samples.js" */

/** @typedef {{name: string, values: (number | null)[]}} Series */

/** These stand out from a light page and from a dark one. */
export const COLORS = ["#3f7fe8", "#e8791e", "#25a05a", "#d9467e", "#9467e0", "#17a5b8", "#b59a12", "#8a8f98"];
const HEIGHT = 230;
const FONT = "12px system-ui, sans-serif";
const WHOLE_STEPS = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
const LIBRARY = new URL("../../lib/uplot/", import.meta.url);
const night = matchMedia("(prefers-color-scheme: dark)");

/** @type {Promise<typeof uPlot> | undefined} */
let library;

export function loadLibrary() {
  library ??= Promise.all([
    import(`${LIBRARY}uPlot.esm.js`),
    new Promise((onload, onerror) => {
      document.head.append(h("link", { rel: "stylesheet", href: `${LIBRARY}uPlot.min.css`, onload, onerror }));
    }),
  ]).then(([module]) => module.default);
  return library;
}

/** @param {number} n */
const short = (n) => n.toLocaleString("en", { notation: Math.abs(n) < 10_000 ? "standard" : "compact", maximumSignificantDigits: 6 });

export class Chart {
  element = h("div", { class: "chart" });
  /** @type {uPlot | undefined} */
  #plot;
  /** What the plot was made for. @type {{samples: Samples, shape: string} | undefined} */
  #made;

  /** @param {typeof uPlot} Plot @param {AbortSignal} signal @param {(from: number, to: number) => void} choose gets the seqs of a drag */
  constructor(Plot, signal, choose) {
    this.Plot = Plot;
    this.choose = choose;
    const sizes = new ResizeObserver(() => this.element.clientWidth > 0 && this.#plot?.setSize(this.#size));
    sizes.observe(this.element);
    night.addEventListener("change", () => this.#plot?.redraw(false), { signal });
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      this.#plot?.destroy();
    });
  }

  get #size() {
    return { width: this.element.clientWidth, height: HEIGHT };
  }

  /** @param {Samples} samples @param {Series[]} series no more than there are colours */
  show(samples, series) {
    const isWhole = series.every(({ values }) => values.every((value) => Number.isInteger(value ?? 0)));
    const shape = JSON.stringify([isWhole, series.map(({ name }) => name)]);
    /** @type {uPlot.AlignedData} */
    const data = [[...samples.positions], ...series.map(({ values }) => values)];
    if (this.#made?.samples === samples && this.#made.shape === shape) return this.#plot?.setData(data);
    this.#made = { samples, shape };
    this.#plot?.destroy();
    this.#plot = new this.Plot(this.#options(samples, series, isWhole), data, this.element);
  }

  /** @param {Samples} samples @param {Series[]} series @param {boolean} isWhole @returns {uPlot.Options} */
  #options(samples, series, isWhole) {
    const style = getComputedStyle(this.element);
    const rule = { stroke: () => style.borderColor, width: 1 };
    /** @type {uPlot.Axis} */
    const axis = { stroke: () => style.color, font: FONT, grid: rule, ticks: { show: false }, values: (_, splits) => splits.map(short) };
    /** The legend has the last sample until the pointer is over another. @type {uPlot.Series.Value} */
    const value = ({ data }, _, line, index) => {
      const shown = data[line][index ?? data[0].length - 1];
      return typeof shown === "number" ? figure(shown) : "none";
    };
    const [start, end] = samples.extent;
    const points = { show: start === end }; // one moment makes no line
    return {
      ...this.#size,
      padding: [10, 20, 0, 0],
      scales: {
        x: { time: false, range: [start, Math.max(end, start + 1)] },
        y: { range: (_, least, most) => [Math.min(least * 1.05, 0), most > 0 ? most * 1.05 : 1] },
      },
      axes: [
        { ...axis, incrs: WHOLE_STEPS, grid: { show: false }, size: 28, space: 70 },
        { ...axis, ...(isWhole && { incrs: WHOLE_STEPS }), size: 50 },
      ],
      series: [
        { label: samples.axis === "tick" ? "Tick" : "Seq", value },
        ...series.map(({ name }, i) => ({ label: name, stroke: COLORS[i], width: 2, value, points })),
      ],
      legend: { markers: { width: 0, fill: (_, line) => COLORS[line - 1] } },
      focus: { alpha: 0.3 },
      cursor: { y: false, drag: { setScale: false, dist: 8 }, focus: { prox: 8 } },
      hooks: { setSelect: [(plot) => this.#chooseSelected(plot, samples)] },
    };
  }

  /** @param {uPlot} plot @param {Samples} samples */
  #chooseSelected(plot, { seqs }) {
    const { left, width } = plot.select;
    const [from, to] = [left, left + width].map((x) => seqs[plot.posToIdx(x)]);
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (from < to) this.choose(from, to);
  }
}

import { holdersOf } from "./holders.js";
/** @import { Flow, Statistics } from "../types.js" */

/** @typedef {{name: string, values: (number | undefined)[], peak: number}} Line a value for each sample, with gaps where there was none */
/** @typedef {Map<string, Line>} Lines */

/** @param {Map<string, Lines>} groups @param {string} key */
function groupIn(groups, key) {
  const group = groups.get(key) ?? new Map();
  groups.set(key, group);
  return group;
}

/** Gathers the samples of one range as lines, which take far less memory than the samples. */
export class Samples {
  /** @type {number[]} */
  seqs = [];
  /** @type {number[]} */
  ticks = [];
  /** By item. @type {Lines} */
  totals = new Map();
  /** By item, and then by holder. @type {Map<string, Lines>} */
  holdings = new Map();
  /** By metric, and then by player; the world's own is under "". @type {Map<string, Lines>} */
  metrics = new Map();
  /** @type {Record<string, string>} */
  metricErrors = {};
  /** Undefined until the range has been read to its end. @type {Flow[] | undefined} */
  flows;

  /** @param {Statistics} first @param {{seq: number, tick: number}} last where the range ends */
  constructor(first, last) {
    this.from = first.seq;
    this.to = last.seq;
    /** What samples are laid out by. A range in which no time passes has only its seqs. @type {"tick" | "seq"} */
    this.axis = last.tick > first.tick ? "tick" : "seq";
    /** @type {[number, number]} */
    this.extent = [first[this.axis], last[this.axis]];
    this.add(first);
  }

  get positions() {
    return this.axis === "tick" ? this.ticks : this.seqs;
  }

  /** How much of the range has been read, from 0 to 1. */
  get part() {
    return (this.seqs[this.seqs.length - 1] - this.from) / Math.max(this.to - this.from, 1);
  }

  /** @param {Statistics} sample */
  add(sample) {
    const index = this.seqs.length;
    /** @param {Lines} lines @param {string} key @param {string} name @param {number} value */
    const put = (lines, key, name, value) => {
      const line = lines.get(key) ?? { name, values: [], peak: 0 };
      line.values[index] = value;
      line.peak = Math.max(line.peak, Math.abs(value));
      lines.set(key, line);
    };
    this.seqs.push(sample.seq);
    this.ticks.push(sample.tick);
    for (const [item, count] of Object.entries(sample.totals)) put(this.totals, item, item, count);
    for (const [metric, value] of Object.entries(sample.metrics ?? {})) put(groupIn(this.metrics, metric), "", "The world", value);
    for (const { kind, id, name, items, metrics } of holdersOf(sample)) {
      const label = kind === "chest" ? `Chest ${name}` : name;
      for (const [item, count] of Object.entries(items)) put(groupIn(this.holdings, item), id, label, count);
      for (const [metric, value] of Object.entries(metrics)) put(groupIn(this.metrics, metric), id, label, value);
    }
    Object.assign(this.metricErrors, sample.metric_errors);
    this.flows = sample.flows;
  }
}

import { Topic, within } from "../tasks.js";
import { Refusal } from "../net/api.js";
import { messageOf } from "../words.js";
import { statisticsAt } from "./moment.js";
import { Samples } from "./samples.js";
/** @import { Link } from "../net/link.js" */
/** @import { Statistics } from "../types.js" */

const SAMPLES = 200;

/** Yields each value of a body of JSON Lines as it comes. @param {Response} response */
async function* jsonLines(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** Has the server replay one range of history, once, for the samples and the flows of all items. */
export class Scan {
  /** @type {Samples | undefined} */
  samples;
  /** Why it ended early, unless it was stopped. */
  failure = "";
  /** @type {Topic} */
  changed = new Topic();
  #life;

  /** @param {Link} link @param {AbortSignal} signal @param {{from: string, to: string}} range of seqs; "" is the oldest, or the latest */
  constructor(link, signal, range) {
    this.link = link;
    this.range = range;
    this.#life = within(signal);
    this.#run(this.#life.signal);
  }

  get running() {
    return !this.#life.signal.aborted;
  }

  stop() {
    this.#life.abort();
    this.changed.tell();
  }

  /** @param {AbortSignal} signal */
  async #run(signal) {
    try {
      await this.#read(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.failure = error instanceof Refusal ? messageOf(error) : "The connection was cut before the end of the range.";
    }
    this.stop();
  }

  /** @param {AbortSignal} signal */
  async #read(signal) {
    const { link, range } = this;
    const { api, path } = link;
    const world = await api.call("GET", path, signal);
    /** @type {Statistics[]} */
    const [first, last] = await Promise.all([
      statisticsAt(link, signal, range.from || world.oldest),
      range.to ? statisticsAt(link, signal, range.to) : world,
    ]);
    const every = Math.max(Math.ceil((last.tick - first.tick) / SAMPLES), 1);
    const response = await api.open("GET", `${path}/stats`, signal, { query: { from: first.seq, to: last.seq, every, flows: "true" } });
    const samples = (this.samples = new Samples(first, last));
    for await (const sample of jsonLines(response)) {
      samples.add(sample);
      this.changed.tell();
    }
    if (!samples.flows) throw new Error("the answer ended early");
  }
}

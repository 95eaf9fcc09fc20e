import { button, h, render } from "../dom.js";
import { progressOf } from "../shell/progress.js";
import { coalesce } from "../tasks.js";
import { figure } from "../words.js";
import { Charts } from "./charts.js";
import { flowTable } from "./flows.js";
import { metricErrors, showValue } from "./parts.js";
import { Scan } from "./scan.js";
/** @import { Link } from "../net/link.js" */
/** @import { Move, Place } from "./stats.js" */

const DRAW_MS = 200;

/** Shows a range of history as charts or as flows. One scan serves both, and every choice of items. */
export class Range {
  #from = h("input", { type: "number", min: 0, placeholder: "oldest" });
  #to = h("input", { type: "number", min: 0, placeholder: "latest", "aria-label": "To seq" });
  #whole = button("All history", () => this.move({ from: "", to: "" }, true));
  #status = h("div", { class: "scan" });
  #notes = h("div", { class: "notes" });
  #flows = h("div", { class: "flow-box" });
  #nothing = h("p", { class: "empty", hidden: true }, "There is nothing to chart in this range.");
  #charts;

  /** @type {Place | undefined} */
  #place;
  /** @type {Scan | undefined} */
  #scan;

  /** @param {Link} link @param {AbortSignal} signal @param {Move} move */
  constructor(link, signal, move) {
    this.link = link;
    this.signal = signal;
    this.move = move;
    this.#charts = new Charts(signal, move);
    this.draw = coalesce(() => this.#draw(), DRAW_MS, signal);
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      const range = { from: this.#from.value, to: this.#to.value };
      this.#start(range);
      move(range, true);
    };
    this.element = h("div", { class: "view" },
      h("form", { class: "row controls", onsubmit },
        h("label", {}, "From seq", this.#from), h("label", {}, "to", this.#to), h("button", {}, "Scan"), this.#whole, this.#status),
      this.#notes, h("div", { class: "scroll" }, this.#charts.element, this.#nothing, this.#flows));
  }

  /** @param {Place} place */
  show(place) {
    const { from, to } = (this.#place = place);
    showValue(this.#from, from);
    showValue(this.#to, to);
    this.#whole.hidden = !from && !to;
    if (from !== this.#scan?.range.from || to !== this.#scan.range.to) this.#start({ from, to });
    this.draw();
  }

  /** @param {{from: string, to: string}} range */
  #start(range) {
    this.#scan?.stop();
    this.#scan = new Scan(this.link, this.signal, range);
    this.#scan.changed.listen(this.signal, this.draw);
  }

  async #draw() {
    const place = this.#place;
    if (!place || !this.#scan) return;
    const { samples, running } = this.#scan;
    const isCharted = place.view === "charts";
    render(this.#status, this.#statusOf(this.#scan));
    render(this.#notes, isCharted && metricErrors(samples?.metricErrors));
    this.#flows.hidden = isCharted;
    this.#charts.element.hidden = !isCharted || !samples;
    if (isCharted && samples) await this.#charts.show(this.link.catalog, samples, place);
    else if (samples?.flows) render(this.#flows, flowTable(this.link, samples, place.item));
    else render(this.#flows, h("p", { class: "empty" }, "Sources and sinks are shown once a scan has reached the end of its range."));
    this.#nothing.hidden = !isCharted || running || !samples || this.#charts.element.childElementCount > 0;
  }

  /** @param {Scan} scan */
  #statusOf(scan) {
    const { samples, running, failure } = scan;
    if (running) return progressOf("Replaying", samples?.part || undefined, () => scan.stop());
    if (failure) return h("p", { class: "bad", role: "alert" }, failure);
    const read = samples ? `Seq ${figure(samples.from)} to ${figure(samples.seqs.at(-1) ?? 0)}.` : "";
    return h("p", { class: "muted small", role: "status" }, samples?.flows ? read : `Stopped. ${read}`,
      samples && this.#place?.view === "charts" && h("span", { class: "for-mouse" }, " Drag across a chart to look closer."));
  }
}

import { button, h } from "../dom.js";
import { figure, placeOf } from "../words.js";
/** @import { Scripts } from "../types.js" */
/** @import { Go } from "./sorts.js" */

/** @param {Scripts["since"]} since */
function sinceWhen({ seq, time, reload }) {
  const when = new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  return `${reload ? "the packs were reloaded" : "the server opened this world"}, at seq ${figure(seq)} (${when})`;
}

/** @param {Scripts["failures"][number]} failure @param {Go} go */
function drawFailure(failure, go) {
  const { file, line, code, count, seq, error, traceback } = failure;
  return h("div", { class: "failure" },
    h("div", { class: "row" },
      file && button(h("code", {}, placeOf(failure)), () => go({ sort: "Files", id: file, line }), { class: "chip" }),
      h("span", { class: "muted small" }, `${code} · ${figure(count)}× · last at seq ${figure(seq)}`)),
    h("p", {}, error.replace(`${placeOf(failure)}: `, "")),
    traceback && h("pre", { class: "muted" }, traceback));
}

/** @param {Scripts["profile"]} hooks @param {string} label */
function drawHooks(hooks, label) {
  return h("table", { "aria-label": label },
    h("thead", {}, h("tr", {}, ["Pack", "Hook", "Calls", "Most in a call", "Steps", ""].map((title) => h("th", {}, title)))),
    h("tbody", {}, hooks.map(({ pack, hook, calls, max_steps, steps }) => h("tr", {},
      h("td", {}, pack), h("td", {}, h("code", {}, hook)), [calls, max_steps, steps].map((n) => h("td", {}, figure(n))),
      h("td", {}, h("div", { class: "gauge", style: { "--part": `${(100 * steps) / (hooks[0].steps || 1)}%` } }))))));
}

/** Shows scripts' errors, and their steps by hook. @param {Scripts} scripts @param {string} search @param {Go} go */
export function scriptPanel({ since, failures, profile, warnings }, search, go) {
  const hooks = profile.filter(({ pack, hook }) => `${pack} ${hook}`.toLowerCase().includes(search)).sort((a, b) => b.steps - a.steps);
  const own = hooks.filter(({ shared }) => !shared), common = hooks.filter(({ shared }) => shared);
  return h("div", { class: "scripts" },
    warnings.length > 0 && [h("h2", {}, "Warnings"), warnings.map((warning) =>
      h("div", { class: "failure warning" }, h("code", {}, placeOf(warning)), h("p", {}, warning.message)))],
    h("h2", {}, "Errors"),
    h("p", { class: "muted" }, failures.length === 0 ? `No script has failed since ${sinceWhen(since)}.` : `Since ${sinceWhen(since)}.`),
    failures.toReversed().map((failure) => drawFailure(failure, go)),
    h("h2", {}, "Steps by hook"),
    h("p", { class: "muted" }, own.length > 0 ? "In this world over the same time, without replays."
      : search ? "Nothing matches." : "No hook has run in this world in that time."),
    own.length > 0 && drawHooks(own, "Steps by hook"),
    common.length > 0 && [
      h("h2", {}, "Steps outside any world"),
      h("p", { class: "muted" }, "Loading and effects' apply are counted over every world that has these packs, replays included."),
      drawHooks(common, "Steps outside any world"),
    ]);
}

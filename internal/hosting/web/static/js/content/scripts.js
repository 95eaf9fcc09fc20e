import { button, h } from "../dom.js";
import { figure, placeOf } from "../words.js";
/** @import { Scripts } from "../types.js" */
/** @import { Go } from "./sorts.js" */

/** Shows scripts' errors, and their steps by hook. @param {Scripts} scripts @param {string} search @param {Go} go */
export function scriptPanel({ failures, profile }, search, go) {
  const hooks = profile.filter(({ pack, hook }) => `${pack} ${hook}`.toLowerCase().includes(search)).sort((a, b) => b.steps - a.steps);
  return h("div", { class: "scripts" },
    h("h2", {}, "Errors"),
    failures.length === 0 && h("p", { class: "muted" }, "No script has failed."),
    failures.map((failure) => h("div", { class: "failure" },
      h("div", { class: "row" },
        failure.file && button(h("code", {}, placeOf(failure)), () => go("Files", failure.file ?? "", failure.line), { class: "chip" }),
        h("span", { class: "muted small" }, `${failure.code} · ${figure(failure.count)}× · last at seq ${figure(failure.seq)}`)),
      h("p", {}, failure.error.replace(`${placeOf(failure)}: `, "")),
      failure.traceback && h("pre", { class: "muted" }, failure.traceback))),
    h("h2", {}, "Steps by hook"),
    hooks.length === 0 ? h("p", { class: "muted" }, "No script has run.") : h("table", {},
      h("thead", {}, h("tr", {}, ["Pack", "Hook", "Calls", "Most in a call", "Steps", ""].map((title) => h("th", {}, title)))),
      h("tbody", {}, hooks.map(({ pack, hook, calls, max_steps, steps }) => h("tr", {},
        h("td", {}, pack), h("td", {}, h("code", {}, hook)), [calls, max_steps, steps].map((n) => h("td", {}, figure(n))),
        h("td", {}, h("div", { class: "gauge", style: { "--part": `${(100 * steps) / (hooks[0].steps || 1)}%` } })))))));
}

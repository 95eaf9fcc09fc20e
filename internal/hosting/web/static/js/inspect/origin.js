// Says who sent an input, and when.
import { h } from "../dom.js";
import { clockTime } from "../words.js";
/** @import { Origin } from "../types.js" */

/** @param {string} text */
export const operatorMark = (text) => h("span", { class: "chip operator", title: "Sent by the operator" }, text);

/** @param {Origin} origin @param {string | undefined} type the request's */
export function originOf({ time, by, operator }, type) {
  const isClock = !by && !operator && type === "tick";
  return [
    operator && operatorMark("operator"),
    by && h("span", {}, operator && "as ", h("strong", {}, by)),
    isClock && h("span", {}, "The server's clock"),
    time && h("time", { datetime: time }, clockTime(time)),
  ];
}

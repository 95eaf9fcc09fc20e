// What the views of statistics share.
import { h } from "../dom.js";

/** Sets a field, but leaves its caret alone if it has that value. @param {{value: string}} field @param {string} value */
export function showValue(field, value) {
  if (field.value !== value) field.value = value;
}

/** @param {Record<string, string>} [errors] by metric */
export function metricErrors(errors = {}) {
  return Object.entries(errors).map(([name, message]) =>
    h("p", { class: "bad small" }, "The metric ", h("strong", {}, name), ` failed: ${message}`));
}

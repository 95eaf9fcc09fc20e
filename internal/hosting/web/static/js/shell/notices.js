import { button, h } from "../dom.js";
import { messageOf, placeOf } from "../words.js";
/** @import { Child } from "../dom.js" */
/** @import { Problem } from "../types.js" */

const TOAST_MS = 5000;

/** Holds the latest toast. The shell puts it in the page. */
export const toasts = h("div", { class: "toasts", role: "status" });

/** Says something for a few seconds. @param {string} text @param {"good" | "bad"} [tone] */
export function toast(text, tone = "good") {
  const note = h("p", { class: `toast ${tone}` }, text);
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** Says why a reload was refused, if it was. @param {Problem[]} problems */
export function problemList(problems) {
  return problems.length > 0 && h("div", { class: "problems", tabindex: 0 },
    h("strong", {}, "The packs were not reloaded. The old rules keep running."),
    h("ul", {}, problems.map((problem) =>
      h("li", {}, h("code", {}, placeOf(problem)), " ", problem.warning && "warning: ", problem.message))));
}

/** Opens a modal dialog, which is gone once it closes. @param {string} title @param {...Child} children */
export function openDialog(title, ...children) {
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "card", "aria-label": title, onclose: () => dialog.remove() },
    h("div", { class: "stack" }, h("h2", {}, title), ...children),
    button("×", () => dialog.close(), { class: "quiet close", "aria-label": "Close" }));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Makes a form that runs one action at a time, and shows what it throws.
 * @param {(event: SubmitEvent) => Promise<void> | void} action @param {Child} fields @param {Child} buttons
 */
export function form(action, fields, buttons) {
  const failure = h("p", { class: "bad", role: "alert" });
  let busy = false;
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    [busy, failure.textContent] = [true, ""];
    try {
      await action(event);
    } catch (error) {
      failure.textContent = messageOf(error);
    }
    busy = false;
  };
  return h("form", { class: "stack", onsubmit }, fields, failure, h("div", { class: "row" }, buttons));
}

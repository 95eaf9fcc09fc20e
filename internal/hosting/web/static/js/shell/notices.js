import { button, h, whileBusy } from "../dom.js";
import { within } from "../tasks.js";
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

/** @param {EventTarget | null} target */
const isSubmit = (target) => target instanceof HTMLButtonElement && target.type === "submit";

/** Opens a modal dialog, which is gone once it closes. @param {string} title @param {...Child} children */
export function openDialog(title, ...children) {
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "card", "aria-label": title, onclose: () => dialog.remove() },
    h("div", { class: "stack" }, h("h2", {}, title), ...children),
    button("×", () => dialog.close(), { class: "quiet close", "aria-label": "Close" }));
  // The second half of a double click submits nothing, even if it was the first that opened the dialog.
  dialog.addEventListener("click", (event) => event.detail > 1 && isSubmit(event.target) && event.preventDefault());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Returns a signal that ends with a dialog, or with its parent. @param {HTMLDialogElement} dialog @param {AbortSignal} parent */
export function lifeOf(dialog, parent) {
  const life = within(parent);
  dialog.addEventListener("close", () => life.abort());
  return life.signal;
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
    busy = true;
    failure.textContent = "";
    try {
      await whileBusy(event.submitter ?? element, Promise.resolve(action(event)));
    } catch (error) {
      failure.textContent = messageOf(error);
    }
    busy = false;
  };
  const element = h("form", { class: "stack", onsubmit }, fields, failure, h("div", { class: "row" }, buttons));
  return element;
}

/**
 * Opens a dialog with one action, and closes it once that has succeeded.
 * @param {string} title @param {Child} fields @param {string} verb @param {() => Promise<void> | void} action
 * @param {"primary" | "danger"} [tone]
 */
export function ask(title, fields, verb, action, tone = "primary") {
  const submit = async () => {
    await action();
    dialog.close();
  };
  const cancel = button("Cancel", () => dialog.close());
  const dialog = openDialog(title, form(submit, fields, [h("button", { class: tone }, verb), cancel]));
  if (!dialog.querySelector("input, select") && tone === "danger") cancel.focus();
}

// Draws the nodes that show stacks or send requests.
import { button, h, whileBusy } from "../dom.js";
import { itemIcon } from "../map/art.js";
import { stackFace } from "../stack.js";
import { drawText, plainText } from "./text.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Control, ScreenNode, Span } from "../types.js" */

/**
 * What a screen is drawn with. Without a catalog, stacks are words. Without `use`, controls are disabled.
 * `shift` takes a click on a slot with Shift.
 * @typedef {{log?: Span[][], catalog?: Catalog, use?: (control: Control) => Promise<unknown>, shift?: (slot: SlotRef) => void}} Stage
 * @typedef {{container: string, index: number}} SlotRef
 */

/** Lists the slots that can be used in a node. @param {ScreenNode} node @returns {SlotRef[]} */
export function slotsIn({ kind, control, children = [] }) {
  return kind === "slot" && control?.send ? [JSON.parse(control.send)] : children.flatMap(slotsIn);
}

/** @param {ScreenNode} node @param {Stage} stage */
export function drawButton({ text, stack, control, focused }, { catalog, use }) {
  return h("div", { class: "control" }, button([stack && catalog && itemIcon(catalog, stack.item), drawText(text)],
    () => control && use?.(control), { class: focused && "focused", disabled: !control || !use }));
}

/** @param {ScreenNode} node @param {Stage} stage */
export function drawField({ text, control, focused }, { use }) {
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const form = event.currentTarget, submit = /** @type {Element} */ (form.lastElementChild);
    if (!use || submit.hasAttribute("aria-busy")) return;
    await whileBusy(submit, use({ ...control, value: String(new FormData(form).get("value")) }));
    form.reset();
  };
  // Returning false keeps the second click of a double click from submitting again.
  const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2;
  return h("form", { class: "control field", onsubmit },
    h("label", {}, h("span", {}, drawText(text)),
      h("input", { name: "value", value: control?.value, class: focused && "focused", autocomplete: "off", disabled: !use })),
    h("button", { disabled: !use, onclick }, "OK"));
}

/** @param {ScreenNode} node @param {Stage} stage */
export function drawIcon({ text, stack }, { catalog }) {
  if (!stack || !catalog) return h("p", {}, drawText(text));
  return h("p", { class: "pictured", role: "img", "aria-label": catalog.nameOf(stack), title: catalog.nameOf(stack) },
    itemIcon(catalog, stack.item), stack.count > 1 && `×${stack.count}`);
}

/** @param {ScreenNode} node @param {Stage} stage */
export function drawSlot(node, { catalog, use, shift }) {
  const { text, stack, control, focused } = node;
  if (!catalog) return h("p", {}, drawText(text));
  const name = stack ? `${stack.count > 1 ? `${stack.count} ` : ""}${catalog.nameOf(stack)}` : plainText(text);
  const props = { class: focused ? "slot focused" : "slot", title: name, "aria-label": name };
  if (!control) return h("span", { ...props, role: "img" }, stackFace(catalog, stack));
  return button(stackFace(catalog, stack), (event) => (event.shiftKey && shift ? shift(slotsIn(node)[0]) : use?.(control)),
    { ...props, disabled: !use });
}

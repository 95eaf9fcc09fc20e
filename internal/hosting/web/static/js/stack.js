import { h } from "./dom.js";
import { itemIcon } from "./map/art.js";
/** @import { Catalog } from "./catalog.js" */
/** @import { Slot } from "./types.js" */

/** What a slot shows: its stack's icon, count and bar. @param {Catalog} catalog @param {Slot | undefined} stack */
export function stackFace(catalog, stack) {
  return stack && [
    itemIcon(catalog, stack.item),
    stack.bar !== undefined && h("span", { class: "wear", style: { "--part": String(stack.bar) } }),
    stack.count > 1 && h("span", { class: "count" }, stack.count),
  ];
}

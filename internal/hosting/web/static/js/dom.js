// Builds and updates elements. Strings only ever become text, never markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Child */

const HANDLERS = /** @type {const} */ (["onclick", "oncontextmenu", "onchange", "oninput", "onkeydown", "onsubmit"]);
const BUSY_MARKS = ["aria-busy", "aria-disabled"];

/** Elements whose last click is still being carried out. @type {WeakSet<Element>} */
const busy = new WeakSet();

/**
 * Makes an element. In `props`, "on…" is a handler, `style` is an object of CSS properties, and the rest are
 * attributes, which false and undefined leave out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [props]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, props = {}, ...children) {
  return fill(document.createElement(tag), props, children);
}

/** Is `h` for SVG. @param {string} tag @param {Record<string, unknown>} props @param {...Child} children */
export function svg(tag, props, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Record<string, unknown>} props @param {Child[]} children
 */
function fill(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (name === "style") {
      for (const [property, setting] of Object.entries(value ?? {})) if (setting) element.style.setProperty(property, setting);
    } else if (name.startsWith("on")) {
      Object.assign(element, { [name]: value });
    } else if (name.startsWith("aria-") && value !== undefined) {
      element.setAttribute(name, String(value));
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

/** @param {Child[]} children @returns {Node[]} */
function nodesOf(children) {
  return children.flat(3).filter((child) => child || child === 0).map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * Makes a parent's contents equal to new children. It keeps the elements that are there where it can,
 * so focus, scrolling and a click in progress survive.
 * @param {Element} parent @param {...Child} children
 */
export function render(parent, ...children) {
  patchChildren(parent, nodesOf(children));
}

/** @param {Element} parent @param {Node[]} wanted */
function patchChildren(parent, wanted) {
  const present = [...parent.childNodes];
  wanted.forEach((node, i) => {
    const old = present[i];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof Element) patch(/** @type {HTMLElement} */ (old), /** @type {HTMLElement} */ (node));
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  for (const extra of present.slice(wanted.length)) extra.remove();
}

/** @param {HTMLElement} old @param {HTMLElement} wanted */
function patch(old, wanted) {
  if (busy.has(old)) markBusy(wanted);
  for (const name of old.getAttributeNames()) if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value; // the page's policy refuses it as an attribute
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Object.assign(old, { [name]: wanted[name] });
  patchChildren(old, [...wanted.childNodes]);
}

/**
 * Makes a button that acts once: see `once`. One that is meant to be pressed in quick succession, such as an arrow key,
 * says `repeats: true` among its props.
 * @param {Child} label @param {(event: MouseEvent) => unknown} onclick @param {Record<string, unknown>} [props]
 */
export function button(label, onclick, { repeats, ...props } = {}) {
  return h("button", { type: "button", onclick: repeats ? onclick : once(onclick), ...props }, label);
}

/**
 * Guards a handler of clicks. A double click acts once, and while a promise that the handler returned is pending,
 * its element is marked as busy and takes no clicks.
 * @param {(event: MouseEvent) => unknown} onclick @returns {(event: MouseEvent) => Promise<void>}
 */
export function once(onclick) {
  return async (event) => {
    const element = /** @type {Element} */ (event.currentTarget);
    if (event.detail > 1 || busy.has(element)) return event.preventDefault();
    const outcome = onclick(event);
    if (outcome instanceof Promise) await whileBusy(element, outcome);
  };
}

/**
 * Marks an element as busy until some work is done. Unlike `disabled`, that keeps the focus.
 * @param {Element} element @param {Promise<unknown>} work
 */
export async function whileBusy(element, work) {
  busy.add(element);
  markBusy(element);
  try {
    await work;
  } finally {
    busy.delete(element);
    for (const name of BUSY_MARKS) element.removeAttribute(name);
  }
}

/** @param {Element} element */
function markBusy(element) {
  for (const name of BUSY_MARKS) element.setAttribute(name, "true");
}

/** Scrolls a box, and never the page, to centre a descendant. @param {Element} box @param {Element | null} inner */
export function centre(box, inner) {
  if (!inner) return;
  const outer = box.getBoundingClientRect(), at = inner.getBoundingClientRect();
  box.scrollTop += at.top - outer.top - (outer.height - Math.min(at.height, outer.height * 0.8)) / 2;
}

/** Whether a key is meant for a field, a dialog, a focused button or the browser, and so not for a game. @param {KeyboardEvent} event */
export function isTaken(event) {
  const target = /** @type {Element} */ (event.target);
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const presses = (event.key === "Enter" || event.key === " ") && target.closest("button, a, summary");
  return Boolean(event.defaultPrevented || shortcut || presses || target.closest("input, select, textarea, dialog"));
}

/**
 * Moves the focus among a group's buttons by the arrow keys, so that the group needs only one stop of Tab.
 * @param {KeyboardEvent} event on the group
 */
export function roam(event) {
  const buttons = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
  const at = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  const top = (/** @type {Element} */ element) => element.getBoundingClientRect().top;
  const columns = buttons.filter((other) => top(other) === top(buttons[0])).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (at < 0 || !step) return;
  event.preventDefault();
  buttons[at + step]?.focus();
}

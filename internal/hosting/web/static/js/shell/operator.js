// The operator's dialogs about worlds.
import { button, h, render } from "../dom.js";
import { counted } from "../words.js";
import { ask, lifeOf, openDialog } from "./notices.js";
/** @import { Api } from "../net/api.js" */
/** @import { ListedWorld } from "../types.js" */

/** @param {Api} api @param {AbortSignal} signal @returns {Promise<ListedWorld[]>} */
async function describeWorlds(api, signal) {
  return (await api.call("GET", "worlds", signal)).worlds;
}

/** Returns their names. @param {Api} api @param {AbortSignal} signal */
export async function listWorlds(api, signal) {
  return (await describeWorlds(api, signal)).map(({ name }) => name);
}

/** Returns a name that no world has. @param {string} wanted @param {string[]} taken */
export function freeName(wanted, taken) {
  let name = wanted;
  for (let n = 2; taken.includes(name); n++) name = `${wanted}-${n}`;
  return name;
}

/** @param {Api} api @param {AbortSignal} signal @param {(world: string) => void} open */
export async function askNewWorld(api, signal, open) {
  const [{ games }, taken] = await Promise.all([api.call("GET", "games", signal), listWorlds(api, signal)]);
  const name = h("input", { autocomplete: "off", autocapitalize: "none" });
  const suggest = () => (name.placeholder = freeName(game.value || "world", taken));
  /** @type {HTMLSelectElement} */
  const game = h("select", { onchange: suggest },
    h("option", { value: "" }, "The server's own packs"), games.map((/** @type {string} */ id) => h("option", {}, id)));
  suggest();
  const seed = h("input", { inputmode: "numeric", pattern: "\\d{1,15}", title: "A whole number", placeholder: "Optional" });
  const create = async () => {
    const body = { name: name.value.trim() || name.placeholder, game: game.value, seed: seed.value ? Number(seed.value) : undefined };
    await api.call("POST", "worlds", signal, { body, once: true });
    open(body.name);
  };
  ask("New world", [h("label", {}, "Game", game), h("label", {}, "Name", name), h("label", {}, "Seed", seed)], "Create", create);
}

/**
 * Lists the worlds, to open or remove them.
 * @param {Api} api @param {AbortSignal} parent @param {{open: (world: string) => void, removed: (world: string) => void}} shell
 */
export async function showWorlds(api, parent, { open, removed }) {
  const list = h("ul", { class: "roster", "aria-label": "Worlds" }), worlds = await describeWorlds(api, parent);
  const dialog = openDialog("Worlds", list), signal = lifeOf(dialog, parent);
  dialog.classList.add("medium");
  /** @param {string} name */
  const remove = async (name) => {
    await api.call("DELETE", `worlds/${encodeURIComponent(name)}`, signal, { query: { confirm: name }, once: true });
    removed(name);
    draw(await describeWorlds(api, signal));
  };
  /** @param {string} name */
  const askRemoval = (name) => ask(`Remove ${name}?`,
    h("p", {}, "This removes the world, its history and its players' links for good. Only a backup can bring them back."),
    "Remove for good", () => remove(name), "danger");
  /** @param {string} name */
  const visit = (name) => {
    dialog.close();
    open(name);
  };
  /** @param {ListedWorld} world */
  const row = ({ name, seq, problem }) => h("li", {},
    h("div", { class: "about" },
      h("strong", {}, name), h("span", { class: `small ${problem ? "bad" : "muted"}` }, problem ?? counted(seq, "input"))),
    h("div", { class: "row" },
      button("Open", () => visit(name), { class: "small", "aria-label": `Open ${name}` }),
      button("Remove", () => askRemoval(name), { class: "small danger", "aria-label": `Remove ${name}` })));
  /** @param {ListedWorld[]} all */
  const draw = (all) => render(list, all.length > 0 ? all.map(row) : h("li", { class: "muted" }, "This server has no worlds."));
  draw(worlds);
  dialog.querySelector("button")?.focus();
}

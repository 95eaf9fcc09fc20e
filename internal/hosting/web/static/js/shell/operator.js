// The operator's dialogs.
import { button, h } from "../dom.js";
import { invitation } from "./address.js";
import { form, openDialog } from "./notices.js";
/** @import { Api } from "../net/api.js" */
/** @import { Link } from "../net/link.js" */

/** @param {Api} api @param {AbortSignal} signal @returns {Promise<string[]>} */
export async function listWorlds(api, signal) {
  const { worlds } = await api.call("GET", "worlds", signal);
  return worlds.map((/** @type {{name: string}} */ world) => world.name);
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
  const create = async () => {
    const body = { name: name.value.trim() || name.placeholder, game: game.value };
    await api.call("POST", "worlds", signal, { body, once: true });
    dialog.close();
    open(body.name);
  };
  const dialog = openDialog("New world",
    form(create, [h("label", {}, "Game", game), h("label", {}, "Name", name)], h("button", { class: "primary" }, "Create")));
}

/** @param {Link} link @param {AbortSignal} signal */
export function askInvitation(link, signal) {
  const player = h("input", { required: true, autocomplete: "off", autocapitalize: "none" });
  const revoke = h("button", { class: "danger" }, "Revoke their links");
  const outcome = h("div", { class: "stack", role: "status" });
  /** @param {SubmitEvent} event */
  const act = async (event) => {
    const name = player.value.trim(), tokens = `${link.path}/tokens`;
    outcome.replaceChildren();
    if (event.submitter === revoke) {
      await link.api.call("DELETE", tokens, signal, { query: { player: name }, once: true });
      await link.api.call("POST", `${link.path}/requests`, signal, { body: { type: "leave", actor: name }, once: true });
      return outcome.append(h("p", {}, `The links of ${name} no longer work.`));
    }
    const { token } = await link.api.call("POST", tokens, signal, { body: { player: name }, once: true });
    const address = h("input", { readonly: true, value: invitation(token, link.world) });
    const copy = button("Copy", async () => {
      await navigator.clipboard.writeText(address.value);
      copy.textContent = "Copied";
    }, { hidden: !navigator.clipboard }); // plain HTTP has none
    outcome.append(
      h("div", { class: "row joined" }, h("label", {}, `Link for ${name}`, address), copy),
      h("p", { class: "muted small" }, "Whoever opens it plays as them. It is shown only now."));
    address.select();
  };
  openDialog(`Invite a player to ${link.world}`,
    form(act, h("label", {}, "Player", player), [h("button", { class: "primary" }, "Make a link"), revoke]), outcome);
}

/** @param {string} current @param {(player: string) => void} choose */
export function askPlayer(current, choose) {
  const player = h("input", { required: true, value: current, pattern: ".*\\S.*", autocomplete: "off", autocapitalize: "none" });
  const submit = () => {
    dialog.close();
    choose(player.value.trim());
  };
  const dialog = openDialog("Play as", form(submit, h("label", {}, "Player", player), h("button", { class: "primary" }, "Play")));
  player.select();
}

// The operator's dialogs about a world's players.
import { button, h, render } from "../dom.js";
import { Refusal, newRequestID } from "../net/api.js";
import { coalesce } from "../tasks.js";
import { counted } from "../words.js";
import { invitation } from "./address.js";
import { ask, form, lifeOf, openDialog } from "./notices.js";
/** @import { Api } from "../net/api.js" */
/** @import { ListedPlayer, Players, Request } from "../types.js" */

const REFRESH_MS = 2000;
const STATUSES = { new: "Has not joined yet", in: "In the world", left: "Has left" };
const NAME_FIELD = { required: true, pattern: ".*\\S.*", autocomplete: "off", autocapitalize: "none" };

/** Lists a world's players and invitations, and changes them with the operator's rights, whoever the page plays as. */
class PlayersDialog {
  #list = h("ul", { class: "roster", "aria-label": "Players" });
  #invitation = h("div", { class: "stack", role: "status" });
  /** Those that the packs ask for. @type {string[]} */
  #roles = [];

  /** @param {Api} api @param {string} world @param {AbortSignal} signal */
  constructor(api, world, signal) {
    this.api = api;
    this.world = world;
    this.path = `worlds/${encodeURIComponent(world)}`;
    const player = h("input", NAME_FIELD);
    const invite = form(() => this.#invite(player.value.trim()),
      h("div", { class: "row joined" }, h("label", {}, "Invite a player", player), h("button", { class: "primary" }, "Make a link")), []);
    const dialog = openDialog(`Players of ${world}`, invite, this.#invitation, this.#list);
    dialog.classList.add("medium");
    this.signal = lifeOf(dialog, signal);
    this.refresh = coalesce(() => this.#load(), 0, this.signal);
    const timer = setInterval(this.refresh, REFRESH_MS);
    this.signal.addEventListener("abort", () => clearInterval(timer));
  }

  async #load() {
    /** @type {Players} */
    const { players, roles } = await this.api.call("GET", `${this.path}/players`, this.signal);
    this.#roles = roles;
    const rows = players.map((player) => this.#row(player));
    render(this.#list, rows.length > 0 ? rows : h("li", { class: "muted" }, "Nobody is invited yet."));
  }

  /** @param {ListedPlayer} player */
  #row({ id, status, tokens, connections, roles }) {
    const facts = [STATUSES[status], connections > 0 && "connected", tokens > 0 ? counted(tokens, "link") : "no link"];
    /**
     * One that does not apply is hidden, not left out, or a refresh during a click would make it another's button.
     * @param {boolean} applies @param {string} label @param {() => unknown} act @param {string} [tone]
     */
    const action = (applies, label, act, tone = "") =>
      button(label, act, { class: `small ${tone}`, "aria-label": `${label}: ${id}`, hidden: !applies });
    return h("li", {},
      h("div", { class: "about" },
        h("strong", {}, id),
        h("span", { class: "muted small" }, facts.filter(Boolean).join(" · ")),
        h("span", { class: "row chips" }, roles.map((role) => button(`${role} ×`, () => this.#send({ type: "revoke", target: id, role }),
          { class: "chip", title: "Take this role", "aria-label": `Take the role ${role} from ${id}` })))),
      h("div", { class: "row" },
        action(status !== "new", "Give a role", () => this.#askRole(id)),
        action(status === "in" && connections === 0, "Take out", () => this.#send({ type: "leave", actor: id })),
        action(tokens > 0, "Revoke", () => this.#askRevocation(id), "danger")));
  }

  /** @param {string} player */
  async #invite(player) {
    this.#invitation.replaceChildren();
    const { token } = await this.api.call("POST", `${this.path}/tokens`, this.signal, { body: { player }, once: true });
    const address = h("input", { readonly: true, value: invitation(token, this.world) });
    const copy = button("Copy", async () => {
      await navigator.clipboard.writeText(address.value);
      copy.textContent = "Copied";
    }, { hidden: !navigator.clipboard }); // plain HTTP has none
    this.#invitation.append(
      h("div", { class: "row joined" }, h("label", {}, `Link for ${player}`, address), copy),
      h("p", { class: "muted small" }, "Whoever opens it plays as them. It is shown only now."));
    address.select();
    await this.refresh();
  }

  /** @param {string} player */
  #askRole(player) {
    const role = h("input", { ...NAME_FIELD, list: "known-roles" });
    const hint = `Roles that this world's requests ask for: ${this.#roles.join(", ") || "none"}.`;
    ask(`Give ${player} a role`,
      [h("label", {}, "Role", role), h("datalist", { id: "known-roles" }, this.#roles.map((name) => h("option", {}, name))),
        h("p", { class: "muted small" }, hint)],
      "Give", () => this.#send({ type: "grant", target: player, role: role.value.trim() }));
  }

  /** @param {string} player */
  #askRevocation(player) {
    const reason = h("input", { autocomplete: "off", placeholder: "Optional" });
    const revoke = async () => {
      const query = { player, reason: reason.value.trim() || undefined };
      await this.api.call("DELETE", `${this.path}/tokens`, this.signal, { query, once: true });
      this.#invitation.replaceChildren();
      const { players } = await this.api.call("GET", this.path, this.signal);
      // The server has got them up if they had sat down, but a program that plays as them has not.
      await (players.includes(player) ? this.#send({ type: "leave", actor: player }) : this.refresh());
    };
    ask(`Revoke the links of ${player}?`,
      [h("p", {}, "They are signed out at once, and keep their things. A new link lets them in again."),
        h("label", {}, "The reason that they are told", reason)],
      "Revoke", revoke, "danger");
  }

  /** Sends a request, and throws its rejection. @param {Request} request */
  async #send(request) {
    const body = { ...request, request_id: newRequestID() };
    const { results: [result] } = await this.api.call("POST", `${this.path}/requests`, this.signal, { body });
    await this.refresh();
    if (!result.ok) throw new Refusal(409, result.error);
  }
}

/** @param {Api} api @param {string} world @param {AbortSignal} signal */
export function showPlayers(api, world, signal) {
  return new PlayersDialog(api, world, signal).refresh();
}

/** @param {string} current @param {string} own the operator's name @param {(player: string) => void} choose */
export function askPlayer(current, own, choose) {
  const player = h("input", { ...NAME_FIELD, value: current });
  const hint = `As “${own}” you play with all your rights. As anybody else you have only their view and their rights, `
    + "and they neither come nor go with you.";
  ask("Play as", [h("label", {}, "Player", player), h("p", { class: "muted small" }, hint)], "Play", () => choose(player.value.trim()));
  player.select();
}

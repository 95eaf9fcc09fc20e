import { showConsole } from "../console/console.js";
import { showContent } from "../content/content.js";
import { button, h, render } from "../dom.js";
import { showInspect } from "../inspect/inspect.js";
import { Link } from "../net/link.js";
import { showPlay } from "../play/play.js";
import { within } from "../tasks.js";
import { messageOf } from "../words.js";
import { addressOf, fragment, saved } from "./address.js";
import { problemList, toast, toasts } from "./notices.js";
import { askInvitation, askNewWorld, askPlayer, listWorlds } from "./operator.js";
import { brand } from "./signin.js";
/** @import { Api } from "../net/api.js" */
/** @import { Me } from "../types.js" */

/** @typedef {{id: string, label: string, show: (root: HTMLElement, link: Link, signal: AbortSignal) => unknown}} Tab */

const DEFAULT_WORLD = "main";
const DEFAULT_PLAYER = "operator";

/** The first is the default. @param {Link} link @returns {Tab[]} */
function tabsOf({ catalog, operator }) {
  return [
    { id: "play", label: "Play", show: catalog.playsOnMap ? showPlay : showConsole },
    ...(catalog.playsOnMap ? [{ id: "console", label: "Console", show: showConsole }] : []),
    ...(operator ? [{ id: "inspect", label: "Inspect", show: showInspect }] : []),
    { id: "content", label: "Content", show: showContent },
  ];
}

/** The top bar, and below it the world and the tab that the address names. */
export class Shell {
  #bar = h("header", { class: "bar" });
  #problems = h("div", { role: "alert" });
  #main = h("main");
  /** @type {string[]} */
  #worlds = [];
  /** @type {Link | undefined} */
  #link;
  /** @type {Tab | undefined} */
  #tab;
  #linkLife = new AbortController();
  #tabLife = new AbortController();

  /** @param {Api} api @param {Me} me @param {(reason?: string) => void} signOut @param {AbortSignal} signal */
  constructor(api, me, signOut, signal) {
    this.api = api;
    this.me = me;
    this.signOut = signOut;
    this.signal = signal;
  }

  async start() {
    document.body.replaceChildren(this.#bar, this.#problems, this.#main, toasts);
    this.api.stalledChanged.listen(this.signal, () => this.#drawBar());
    addEventListener("hashchange", () => this.#follow(), { signal: this.signal });
    await this.#follow();
  }

  get #player() {
    return this.me.player ?? (saved.get("player") || DEFAULT_PLAYER);
  }

  async #follow() {
    const named = () => this.me.world ?? fragment().get("world");
    if (this.me.operator && named() !== this.#link?.world) this.#worlds = await listWorlds(this.api, this.signal);
    const world = named() ?? (this.#worlds.includes(DEFAULT_WORLD) ? DEFAULT_WORLD : this.#worlds.at(0));
    if (!world) this.#showNothing("This server has no worlds. Make one with “New world”.");
    else if (world !== this.#link?.world || this.#player !== this.#link.player) this.#open(world);
    else this.#showTab();
  }

  /** @param {string} message */
  #showNothing(message) {
    this.#linkLife.abort();
    this.#link = this.#tab = undefined;
    this.#problems.replaceChildren();
    this.#main.replaceChildren(h("p", { class: "empty" }, message));
    this.#drawBar();
  }

  /** @param {string} world */
  #open(world) {
    this.#showNothing("Connecting…");
    const { signal } = (this.#linkLife = within(this.signal));
    const link = (this.#link = new Link(this.api, { world, player: this.#player, operator: this.me.operator }, signal));
    document.title = `${world} · sandboxctl`;
    link.stream.liveChanged.listen(signal, () => this.#drawBar());
    link.stream.problems.listen(signal, (problems) => render(this.#problems, problemList(problems)));
    link.stream.refused.listen(signal, (refusal) => {
      if (refusal.status === 401) this.signOut(messageOf(refusal));
      else this.#showNothing(messageOf(refusal));
    });
    link.loaded.listen(signal, () => {
      if (this.#tab) toast("The packs were reloaded.");
      this.#showTab();
    });
    this.#drawBar();
  }

  #showTab() {
    const link = this.#link;
    if (!link?.catalog.content.digest) return;
    const tabs = tabsOf(link), shown = this.#tab?.show;
    this.#tab = tabs.find(({ id }) => id === fragment().get("tab")) ?? tabs[0];
    this.#drawBar();
    if (this.#tab.show === shown) return;
    this.#tabLife.abort();
    this.#tabLife = within(this.#linkLife.signal);
    this.#main.replaceChildren();
    this.#tab.show(this.#main, link, this.#tabLife.signal);
  }

  #drawBar() {
    const link = this.#link, live = link?.stream.live && this.api.stalled === 0;
    /** @param {Tab} tab */
    const anchor = ({ id, label }) =>
      h("a", { href: addressOf(link?.world ?? "", id), "aria-current": id === this.#tab?.id ? "page" : undefined }, label);
    render(this.#bar,
      brand(),
      this.me.operator ? this.#worldChooser() : h("strong", { class: "world" }, this.me.world),
      h("nav", { "aria-label": "Views" }, link && this.#tab && tabsOf(link).map(anchor)),
      h("span", { class: `connection ${live ? "live" : "lost"}`, role: "status", hidden: !link },
        live ? "Live" : this.#tab ? "Reconnecting…" : "Connecting…"),
      h("div", { class: "row tools" },
        this.me.operator ? this.#operatorTools() : h("span", { class: "who" }, this.#player),
        this.api.token !== "" && button("Sign out", () => this.signOut(), { class: "quiet" })));
    const chooser = this.#bar.querySelector("select");
    if (chooser) chooser.value = link?.world ?? "";
  }

  #worldChooser() {
    /** @param {Event & {target: HTMLSelectElement}} event */
    const onchange = ({ target }) => (location.hash = addressOf(target.value, this.#tab?.id ?? "play"));
    return h("select", { class: "world", "aria-label": "World", onchange }, this.#worlds.map((name) => h("option", {}, name)));
  }

  #operatorTools() {
    const link = this.#link;
    /** @param {string} player */
    const playAs = (player) => {
      saved.set("player", player);
      this.#follow();
    };
    return [
      button(["New", h("span", { class: "wordy" }, " world")],
        () => askNewWorld(this.api, this.signal, (world) => (location.hash = addressOf(world, "play"))), { "aria-label": "New world" }),
      button("Invite", () => link && askInvitation(link, this.signal), { disabled: !link }),
      button(`As ${this.#player}`, () => askPlayer(this.#player, playAs), { class: "quiet who", title: "Play as somebody else" }),
    ];
  }
}

import { showConsole } from "../console/console.js";
import { showContent } from "../content/content.js";
import { button, h, render } from "../dom.js";
import { showInspect } from "../inspect/inspect.js";
import { Link } from "../net/link.js";
import { showPlay } from "../play/play.js";
import { showStatistics } from "../stats/stats.js";
import { within } from "../tasks.js";
import { counted, messageOf } from "../words.js";
import { addressOf, fragment, saved } from "./address.js";
import { connectionOf } from "./connection.js";
import { problemList, toast, toasts } from "./notices.js";
import { askNewWorld, listWorlds, showWorlds } from "./operator.js";
import { askPlayer, showPlayers } from "./players.js";
import { brand } from "./signin.js";
/** @import { Api } from "../net/api.js" */
/** @import { Seat } from "../net/link.js" */
/** @import { Me } from "../types.js" */

/** @typedef {{id: string, label: string, show: (root: HTMLElement, link: Link, signal: AbortSignal) => unknown}} Tab */

const DEFAULT_WORLD = "main";
const DEFAULT_PLAYER = "operator";
/** In these the operator has all their rights, whoever they play as. */
const OPERATOR_TABS = ["inspect", "stats", "content"];
/** The value of the last choice in the list of worlds, which no world's name can be. */
const MANAGE = "…";

/** The first is the default. @param {Link} link @param {Me} me @returns {Tab[]} */
function tabsOf({ catalog }, { operator }) {
  return [
    { id: "play", label: "Play", show: catalog.playsOnMap ? showPlay : showConsole },
    ...(catalog.playsOnMap ? [{ id: "console", label: "Console", show: showConsole }] : []),
    ...(!catalog.playsOnMap && catalog.hasBlockGame ? [{ id: "map", label: "Map", show: showPlay }] : []),
    ...(operator ? [{ id: "inspect", label: "Inspect", show: showInspect }] : []),
    ...(operator ? [{ id: "stats", label: "Statistics", show: showStatistics }] : []),
    { id: "content", label: "Content", show: showContent },
  ];
}

/** The top bar, and below it the world and the tab that the address names. */
export class Shell {
  #where = h("div", { class: "contents" });
  #connection = h("div", { class: "contents" });
  #tools = h("div", { class: "row tools" });
  #bar = h("header", { class: "bar" }, this.#where, this.#connection, this.#tools);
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
    addEventListener("hashchange", () => this.#follow(), { signal: this.signal });
    await this.#follow();
  }

  get #player() {
    return this.me.player ?? (saved.get("player") || DEFAULT_PLAYER);
  }

  /** @returns {Seat["role"]} */
  get #role() {
    if (!this.me.operator) return "player";
    if (this.#player === DEFAULT_PLAYER) return "operator";
    return OPERATOR_TABS.includes(fragment().get("tab") ?? "") ? "watcher" : "stand-in";
  }

  async #follow() {
    const named = () => this.me.world ?? fragment().get("world");
    if (this.me.operator && named() !== this.#link?.world) this.#worlds = await listWorlds(this.api, this.signal);
    const link = this.#link, fallback = this.#worlds.includes(DEFAULT_WORLD) ? DEFAULT_WORLD : this.#worlds.at(0);
    const world = named() ?? fallback;
    if (!world) this.#showNothing("This server has no worlds. Make one with “New world”.");
    else if (world !== link?.world || this.#player !== link.player || this.#role !== link.role) this.#open(world);
    else this.#showTab();
  }

  /** Goes to an address, even if the page has it already: its world may have been made anew. @param {string} address */
  #go(address) {
    history.pushState(null, "", address);
    this.#follow();
  }

  /** @param {string} message */
  #showNothing(message) {
    const unanswered = this.#link?.connected === false ? this.#link.waiting.count : 0;
    if (unanswered > 0) toast(`The server did not answer ${counted(unanswered, "action")}, which may not have happened.`, "bad");
    this.#linkLife.abort();
    this.#link = this.#tab = undefined;
    this.#connection.replaceChildren();
    this.#problems.replaceChildren();
    this.#main.replaceChildren(h("p", { class: "empty" }, message));
    this.#drawBar();
  }

  /** @param {string} world */
  #open(world) {
    this.#showNothing("Connecting…");
    const { signal } = (this.#linkLife = within(this.signal));
    const link = (this.#link = new Link(this.api, { world, player: this.#player, role: this.#role }, signal));
    document.title = `${world} · sandboxctl`;
    this.#connection.append(connectionOf(link, signal));
    link.returned.listen(signal, () => toast("The connection was away for so long that you left the game. You are back in it."));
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
    const tabs = tabsOf(link, this.me), shown = this.#tab?.show;
    this.#tab = tabs.find(({ id }) => id === fragment().get("tab")) ?? tabs[0];
    this.#drawBar();
    if (this.#tab.show === shown) return;
    this.#tabLife.abort();
    this.#tabLife = within(this.#linkLife.signal);
    this.#main.replaceChildren();
    this.#tab.show(this.#main, link, this.#tabLife.signal);
  }

  #drawBar() {
    const link = this.#link;
    /** @param {Tab} tab */
    const anchor = ({ id, label }) =>
      h("a", { href: addressOf(link?.world ?? "", id), "aria-current": id === this.#tab?.id ? "page" : undefined }, label);
    render(this.#where,
      brand(),
      this.me.operator ? this.#worldChooser() : h("strong", { class: "world" }, this.me.world),
      h("nav", { "aria-label": "Views" }, link && this.#tab && tabsOf(link, this.me).map(anchor)));
    render(this.#tools,
      this.me.operator ? this.#operatorTools() : h("span", { class: "who" }, this.#player),
      this.api.token !== "" && button("Sign out", () => this.signOut(), { class: "quiet" }));
    const chooser = this.#where.querySelector("select");
    if (chooser) chooser.value = link?.world ?? "";
  }

  #worldChooser() {
    /** @param {Event & {target: HTMLSelectElement}} event */
    const onchange = ({ target }) => {
      target.blur(); // the game gets the keyboard
      if (target.value === MANAGE) this.#manageWorlds();
      else this.#go(addressOf(target.value, this.#tab?.id ?? "play"));
    };
    return h("select", { class: "world", "aria-label": "World", onchange, onkeydown: openInsteadOfChoosing },
      this.#worlds.map((name) => h("option", { value: name }, name)), h("hr"), h("option", { value: MANAGE }, "Manage worlds…"));
  }

  #manageWorlds() {
    this.#drawBar();
    showWorlds(this.api, this.signal, {
      open: (world) => this.#go(addressOf(world, "play")),
      removed: (world) => {
        this.#worlds = this.#worlds.filter((name) => name !== world);
        if (world === (fragment().get("world") ?? this.#link?.world ?? world)) this.#go("#");
        else this.#drawBar();
      },
    });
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
        () => askNewWorld(this.api, this.signal, (world) => this.#go(addressOf(world, "play"))), { "aria-label": "New world" }),
      button("Players", () => link && showPlayers(this.api, link.world, this.signal), { disabled: !link }),
      button(`As ${this.#player}`, () => askPlayer(this.#player, DEFAULT_PLAYER, playAs),
        { class: `who ${this.#player === DEFAULT_PLAYER ? "quiet" : "other"}`, title: "Play as somebody else" }),
    ];
  }
}

/**
 * Has a key open a list where it would pick the next choice. Otherwise the first Down opens a world, and the second is a move in it.
 * @param {KeyboardEvent & {currentTarget: HTMLSelectElement}} event
 */
function openInsteadOfChoosing(event) {
  const chooses = /^(Arrow.*|Page.*|Home|End|\S)$/.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (!chooses) return;
  event.preventDefault();
  event.currentTarget.showPicker?.();
}

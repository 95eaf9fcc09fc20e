import { button, h, render } from "../dom.js";
import { playerIcon } from "../map/art.js";
import { cellOf } from "../map/scene.js";
import { figure } from "../words.js";
import { Crafting } from "./crafting.js";
import { bagPanel, chestPanel, gearPanel, handPanel } from "./slots.js";
/** @import { Scene } from "../map/scene.js" */
/** @import { Player } from "../types.js" */
/** @import { Actions } from "./actions.js" */

const MAX_NAMED = 8; // other players

/** All that stands beside the map. */
export class Panels {
  #status = h("section", { class: "status", "aria-label": "You" });
  #things = h("div", { class: "things" });
  #recipes = h("div", { onpointerleave: () => this.#drawRecipes() });
  /**
   * The recipe that was last pressed, and the player's surroundings then. It stays put until those change.
   * @type {{row: Element, place: string} | undefined}
   */
  #pressed;
  #crafting;
  #craftingPanel;
  /** What the slots and recipes were last drawn from. @type {unknown[]} */
  #drawn = [];

  /** @param {Actions} actions @param {() => void} join */
  constructor(actions, join) {
    this.actions = actions;
    this.join = join;
    this.#crafting = new Crafting(actions.actor, () => this.#drawRecipes());
    this.#recipes.addEventListener("click", (event) => {
      const row = /** @type {Element} */ (event.target).closest(".recipe");
      this.#pressed = row ? { row, place: this.#place() } : undefined;
    }, { capture: true });
    actions.breakingChanged.listen(actions.actor.signal, () => this.draw());
    const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search recipes", oninput: () => {
      this.#crafting.filter = search.value;
      this.#drawRecipes();
    } });
    this.#craftingPanel = h("section", { class: "crafting" }, h("div", { class: "row" }, h("h2", {}, "Crafting"), search), this.#recipes);
    this.element = h("aside", { class: "panels" }, this.#status, this.#things, this.#craftingPanel);
    // After a click the arrows should still walk, so only the keyboard brings the focus here.
    this.element.onmousedown = (event) => {
      if (/** @type {Element} */ (event.target).closest("button")) event.preventDefault();
    };
  }

  #place() {
    const { scene } = this.actions.actor.mirror;
    return `${scene?.you?.at} ${this.actions.aim} ${this.actions.chestAt} ${scene?.you && scene.block(this.actions.aimed(scene.you))}`;
  }

  /** What a craft changes above the recipes is made up for by scrolling, so that a second press finds the same row. */
  draw() {
    if (this.#pressed?.place !== this.#place()) this.#pressed = undefined;
    const row = this.#pressed?.row, top = row?.getBoundingClientRect().top ?? 0;
    this.#drawAll();
    if (row?.isConnected) this.element.scrollTop += row.getBoundingClientRect().top - top;
  }

  #drawAll() {
    const { actions } = this, { mirror: { scene }, link: { catalog } } = actions.actor;
    if (!scene) return;
    const { you } = scene, chest = you ? actions.openChest(you, scene) : undefined;
    render(this.#status, you ? this.#statusOf(you, scene) : [
      h("p", {}, "You are not in the world."), button("Join", this.join, { class: "primary" }),
    ]);
    const from = [you, chest, scene.revision, catalog, actions.breaking];
    if (from.every((part, i) => part === this.#drawn[i])) return;
    this.#drawn = from;
    this.#craftingPanel.hidden = !you;
    render(this.#things, you && [
      gearPanel(actions, you), bagPanel(actions, you), handPanel(actions, you), chestPanel(actions, chest, () => this.closeChest()),
    ]);
    this.#drawRecipes();
  }

  /** It waits its turn, behind whatever the player is still taking out. */
  closeChest() {
    if (!this.actions.chestAt && !this.actions.actor.busy) return;
    this.actions.actor.intend(() => {
      this.actions.chestAt = undefined;
      this.draw();
    });
  }

  /** @param {"chest" | "crafting"} panel */
  reveal(panel) {
    this.element.querySelector(`.${panel} button`)?.scrollIntoView({ block: "center" });
  }

  /** Focuses the first button of a panel. @param {"bag" | "chest" | "crafting"} panel */
  focus(panel) {
    this.element.querySelector(`.${panel}`)?.querySelector("button")?.focus();
  }

  #drawRecipes() {
    const { scene } = this.actions.actor.mirror;
    const hovered = matchMedia("(hover)").matches && this.#recipes.matches(":hover");
    const inUse = Boolean(this.#pressed) || hovered || this.#recipes.matches(":has(:focus-visible)");
    if (scene?.you) render(this.#recipes, this.#crafting.list(scene.you, scene, inUse));
  }

  /** @param {Player} you @param {Scene} scene */
  #statusOf(you, scene) {
    const { actor } = this.actions, { stats } = you;
    const others = [...scene.players].filter((id) => id !== you.id).map((id) => scene.entities.get(id)?.name ?? id);
    /** @param {number | string} duration */
    const left = (duration) => {
      if (typeof duration !== "number") return "";
      const ticks = Math.max(duration - scene.tick + scene.youAt, 0), rate = actor.link.catalog.conduct.tick_rate;
      return rate > 0 ? ` · ${Math.ceil(ticks / rate)} s` : ` · ${ticks} ticks`;
    };
    return [
      h("div", { class: "row name" }, playerIcon(you.id), h("strong", {}, you.name),
        h("span", { class: "muted small" }, `at ${cellOf(you.at).join(", ")}`),
        button("Leave", () => actor.intend(() => ({ type: "leave" })), { class: "quiet small" })),
      h("div", { class: "row" },
        h("div", { class: "gauge", role: "meter", "aria-label": "HP", "aria-valuenow": you.hp, "aria-valuemax": stats.max_hp,
          style: { "--part": `${(100 * you.hp) / stats.max_hp}%` } }),
        h("strong", { class: "small" }, `${you.hp}/${stats.max_hp} HP`)),
      h("p", { class: "muted small" }, `Attack ${figure(stats.attack)} · Defense ${figure(stats.defense)} · Reach ${figure(stats.reach)}`),
      h("div", { class: "row chips" }, you.effects.map(({ effect, duration }) =>
        h("span", { class: "chip" }, actor.link.catalog.effectName(effect), left(duration)))),
      others.length > 0 && h("p", { class: "muted small" },
        `Playing with ${others.slice(0, MAX_NAMED).join(", ")}`, others.length > MAX_NAMED && ` and ${others.length - MAX_NAMED} more`),
    ];
  }
}

import { button, h, roam } from "../dom.js";
import { itemIcon } from "../map/art.js";
import { cellOf } from "../map/scene.js";
import { canTouch } from "./reach.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Player, Recipe } from "../types.js" */
/** @import { Actor } from "./actor.js" */

const MAX_SCAN = 24; // cells each way, however long a player's reach
const MAX_LISTED = 60;
const TIER_RANK = 100; // a missing station counts as this many missing items

/** Returns all that a recipe may call the blocks in reach. @param {Catalog} catalog @param {Player} you @param {Scene} scene */
function blocksInReach(catalog, you, scene) {
  const found = new Set(), [x, y] = cellOf(you.at), span = Math.min(Math.ceil(you.stats.reach), MAX_SCAN);
  for (let dy = -span; dy <= span; dy++) {
    for (let dx = -span; dx <= span; dx++) {
      const block = scene.block([x + dx, y + dy]);
      if (block && !found.has(block) && canTouch(catalog, scene, you, [x + dx, y + dy])) found.add(block);
    }
  }
  return new Set([...found].flatMap((block) => catalog.selectors(block)));
}

/** Counts what the player has by item and by tag, but no chest with contents. @param {Catalog} catalog @param {Player} you */
function ingredients(catalog, you) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const stack of [...you.inventory, you.cursor, you.weapon, you.armor, ...you.equipment]) {
    if (!stack || stack.slots?.some(Boolean)) continue;
    for (const name of catalog.selectors(stack.item)) counts.set(name, (counts.get(name) ?? 0) + stack.count);
  }
  return counts;
}

/** Counts the stations that must be built, one with another, to have this one. @param {Recipe[]} recipes @param {string} station */
function tierOf(recipes, station) {
  const needed = new Set([station]);
  for (const id of needed) needed.add(recipes.find(({ output }) => output === id)?.station ?? id);
  return needed.size;
}

/** The recipes, with what each lacks. Those that lack least come first. */
export class Crafting {
  /** Kept while the player is at the list, so that no row moves from under them. @type {Map<string, number>} */
  #ranks = new Map();
  /** The one just made. The others are ranked again around it, since it may have made them possible. @type {string | undefined} */
  #pinned;
  /** The recipes whose craft has not been answered. @type {Set<string>} */
  #waiting = new Set();
  filter = "";

  /** @param {Actor} actor @param {() => void} redraw */
  constructor(actor, redraw) {
    this.actor = actor;
    this.redraw = redraw;
  }

  /** @param {string} recipe */
  async #craft(recipe) {
    if (this.#waiting.has(recipe)) return;
    this.#waiting.add(recipe);
    this.redraw();
    try {
      await this.actor.intend(() => ({ type: "craft", recipe, put_away: true }));
    } finally {
      this.#waiting.delete(recipe);
      this.#pinned = this.filter ? undefined : recipe;
      this.redraw();
    }
  }

  /** @param {{recipe: Recipe, rank: number}[]} rows @param {string} [pinned] keeps its place */
  #rank(rows, pinned) {
    const order = rows.toSorted((a, b) => a.rank - b.rank).map(({ recipe }) => recipe.id).filter((id) => id !== pinned);
    if (pinned) order.splice(this.#ranks.get(pinned) ?? 0, 0, pinned);
    this.#ranks = new Map(order.map((id, place) => [id, place]));
  }

  /** @param {Player} you @param {Scene} scene @param {boolean} inUse */
  list(you, scene, inUse) {
    const { catalog } = this.actor.link, counts = ingredients(catalog, you), near = blocksInReach(catalog, you, scene);
    const { recipes } = catalog.content, tiers = new Map([...catalog.stations].map((id) => [id, TIER_RANK * tierOf(recipes, id)]));
    const rows = recipes.map((recipe) => {
      const needs = Object.entries(recipe.inputs).map(([id, count]) => {
        const have = counts.get(id) ?? 0, name = catalog.selectorName(id);
        return { short: Math.max(count - have, 0), text: have < count ? `${have}/${count} ${name}` : `${count} ${name}`, name };
      });
      const lacks = needs.filter(({ short }) => short).map(({ short, name }) => `${short} more ${name.replace(/^any /, "")}`);
      if (recipe.station) {
        const name = catalog.selectorName(recipe.station), short = near.has(recipe.station) ? 0 : tiers.get(recipe.station) ?? 1;
        needs.push({ short, text: `at ${name}`, name });
        if (short) lacks.push(`${name} within reach`);
      }
      const name = recipe.name === recipe.id ? catalog.item(recipe.output).name : recipe.name;
      return { recipe, name, needs, lacks, rank: needs.reduce((sum, { short }) => sum + short, 0) };
    });
    if (!inUse || this.#pinned) this.#rank(rows, inUse ? this.#pinned : undefined);
    this.#pinned = undefined;
    const found = rows.filter(({ name }) => name.toLowerCase().includes(this.filter.trim().toLowerCase()))
      .sort((a, b) => (this.#ranks.get(a.recipe.id) ?? 0) - (this.#ranks.get(b.recipe.id) ?? 0));
    return [
      h("div", { class: "recipes", role: "group", "aria-label": "Recipes", onkeydown: roam },
        found.slice(0, MAX_LISTED).map(({ recipe, name, needs, lacks }, i) => button([
          itemIcon(catalog, recipe.output),
          h("span", {},
            h("strong", {}, name, recipe.count > 1 && ` ×${recipe.count}`),
            h("span", { class: "needs" }, needs.map(({ short, text }) => h("span", { class: short > 0 && "short" }, text)))),
          h("span", { class: "go" }, this.#waiting.has(recipe.id) ? "Waiting…" : lacks.length === 0 && "Craft"),
        ], () => (lacks.length > 0 ? this.actor.complain(`${name} needs ${lacks.join(" and ")}.`) : this.#craft(recipe.id)),
        { class: lacks.length > 0 ? "recipe lacking" : "recipe", tabindex: i === 0 ? 0 : -1 }))),
      found.length === 0 && h("p", { class: "muted small" }, "No recipes."),
      found.length > MAX_LISTED && h("p", { class: "muted small" }, `Search to see ${found.length - MAX_LISTED} more.`),
    ];
  }
}

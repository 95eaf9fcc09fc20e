import { button, h, roam } from "../dom.js";
import { itemIcon } from "../map/art.js";
import { cellOf } from "../map/scene.js";
import { reaches } from "./actions.js";
import { craft, ingredients } from "./hands.js";
/** @import { Scene } from "../map/scene.js" */
/** @import { Player, Recipe } from "../types.js" */
/** @import { Actor } from "./actor.js" */

const MAX_SCAN = 24; // cells each way, however long a player's reach
const MAX_LISTED = 60;
const TIER_RANK = 100; // a missing station counts as this many missing items

/** @param {Player} you @param {Scene} scene */
function blocksInReach(you, scene) {
  const found = new Set(), [x, y] = cellOf(you.at), span = Math.min(Math.ceil(you.stats.reach), MAX_SCAN);
  for (let dy = -span; dy <= span; dy++) {
    for (let dx = -span; dx <= span; dx++) if (reaches(you, [x + dx, y + dy])) found.add(scene.block([x + dx, y + dy]));
  }
  return found;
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
  filter = "";

  /** @param {Actor} actor */
  constructor(actor) {
    this.actor = actor;
  }

  /** @param {Player} you @param {Scene} scene @param {boolean} inUse */
  list(you, scene, inUse) {
    const { catalog } = this.actor.link, counts = ingredients(you), near = blocksInReach(you, scene);
    const { recipes } = catalog.content, tiers = new Map([...catalog.stations].map((id) => [id, TIER_RANK * tierOf(recipes, id)]));
    const rows = recipes.map((recipe) => {
      const needs = Object.entries(recipe.inputs).map(([id, count]) => {
        const have = counts.get(id) ?? 0, { name } = catalog.item(id);
        return { short: Math.max(count - have, 0), text: have < count ? `${have}/${count} ${name}` : `${count} ${name}`, name };
      });
      const lacks = needs.filter(({ short }) => short).map(({ short, name }) => `${short} more ${name}`);
      if (recipe.station) {
        const { name } = catalog.item(recipe.station), short = near.has(recipe.station) ? 0 : tiers.get(recipe.station) ?? 1;
        needs.push({ short, text: `at ${name}`, name });
        if (short) lacks.push(`${name} within reach`);
      }
      const name = recipe.name === recipe.id ? catalog.item(recipe.output).name : recipe.name;
      return { recipe, name, needs, lacks, rank: needs.reduce((sum, { short }) => sum + short, 0) };
    });
    if (!inUse) this.#ranks = new Map(rows.map(({ recipe, rank }) => [recipe.id, rank]));
    const found = rows.filter(({ name }) => name.toLowerCase().includes(this.filter.trim().toLowerCase()))
      .sort((a, b) => (this.#ranks.get(a.recipe.id) ?? 0) - (this.#ranks.get(b.recipe.id) ?? 0));
    return [
      h("div", { class: "recipes", role: "group", "aria-label": "Recipes", onkeydown: roam },
        found.slice(0, MAX_LISTED).map(({ recipe, name, needs, lacks }, i) => button([
          itemIcon(catalog, recipe.output),
          h("span", {},
            h("strong", {}, name, recipe.count > 1 && ` ×${recipe.count}`),
            h("span", { class: "needs" }, needs.map(({ short, text }) => h("span", { class: short > 0 && "short" }, text)))),
          lacks.length === 0 && h("span", { class: "go" }, "Craft"),
        ], () => {
          if (lacks.length > 0) this.actor.complain(`${name} needs ${lacks.join(" and ")}.`);
          else this.actor.intend((now) => craft(catalog, now, recipe));
        }, { class: lacks.length > 0 ? "recipe lacking" : "recipe", tabindex: i === 0 ? 0 : -1 }))),
      found.length === 0 && h("p", { class: "muted small" }, "No recipes."),
      found.length > MAX_LISTED && h("p", { class: "muted small" }, `Search to see ${found.length - MAX_LISTED} more.`),
    ];
  }
}

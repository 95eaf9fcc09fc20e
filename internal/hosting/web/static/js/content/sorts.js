// The sorts of thing that the Content tab lists, and what it says of each.
import { button, h } from "../dom.js";
import { itemIcon, mobIcon } from "../map/art.js";
import { figure } from "../words.js";
import { namesOfRecipe, recipeName, recipesUsing } from "./recipes.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Child } from "../dom.js" */
/** @import { Drop, Effect, Named, Recipe } from "../types.js" */

/** @typedef {[string, Child[]]} Fact a label and its values */
/** @typedef {Named & {note?: string, names?: string[], icon?: () => Node, facts?: () => Fact[]}} Entry a search goes by `names` */
/** @typedef {{sort: string, id?: string, line?: number, search?: string}} Place */
/** @typedef {(place: Place) => void} Go */

/** @param {Catalog} catalog @param {Map<string, string>} sources @param {Go} go @returns {Record<string, Entry[]>} */
export function entriesOf(catalog, sources, go) {
  const { items, mobs, effects, recipes } = catalog.content;
  /** A tag leads to the items that have it. @param {string} id @param {string} [before] @param {string} [after] */
  const item = (id, before = "", after = "") => (id.startsWith("#") && catalog.item(id).kind === "unknown"
    ? button([before, id], () => go({ sort: "Items", search: id }), { class: "chip" })
    : button([itemIcon(catalog, id), before, catalog.item(id).name, after], () => go({ sort: "Items", id }), { class: "chip" }));
  /** @param {Named} mob */
  const mob = ({ id, name }) => button([mobIcon(catalog, id), name], () => go({ sort: "Mobs", id }), { class: "chip" });
  /** @param {Drop} drop */
  const drop = ({ item: id, count, chance }) => item(id, `${count} `, chance < 1 ? ` (${figure(chance * 100)}%)` : "");
  /** @param {Effect} effect */
  const effect = ({ effect: id, value }) =>
    button(`${catalog.effectName(id)}${value === 1 ? "" : ` ${value}`}`, () => go({ sort: "Effects", id }), { class: "chip" });
  /** @param {Recipe} recipe */
  const inputs = (recipe) => [
    ...Object.entries(recipe.inputs).map(([id, count]) => item(id, `${count} `)), ...(recipe.station ? [item(recipe.station, "at ")] : []),
  ];
  /** @param {Recipe} recipe @returns {Fact} */
  const madeFrom = (recipe) => ["made from", [...inputs(recipe), h("span", { class: "muted" }, `makes ${figure(recipe.count)}`)]];
  /** @param {Record<string, number | undefined>} numbers @returns {Fact[]} */
  const figures = (numbers) => Object.entries(numbers).map(([name, n]) => [name.replace("_", " "), n ? [figure(n)] : []]);
  /** @param {string} id @returns {(source: {drops?: Drop[]}) => unknown} */
  const drops = (id) => (source) => source.drops?.some((one) => one.item === id);

  return {
    Items: items.map((def) => ({
      ...def, note: def.kind, icon: () => itemIcon(catalog, def.id), names: [def.id, def.name, ...(def.tags ?? []).map((tag) => `#${tag}`)],
      facts: () => {
        const { id, max_stack, capacity, damage, mining_power, defense, heal, hardness } = def;
        return [
          ...figures({ max_stack, capacity, damage, mining_power, defense, heal, hardness }),
          ["effects", (def.effects ?? []).map(effect)],
          ["drops", (def.drops ?? []).map(drop)],
          ...recipes.filter(({ output }) => output === id).map(madeFrom),
          ["used for", [...new Set(recipesUsing(catalog, def).map(({ output }) => output))].map((output) => item(output))],
          ["dropped by", [...items.filter(drops(id)).map((block) => item(block.id)), ...mobs.filter(drops(id)).map(mob)]],
        ];
      },
    })),
    Recipes: recipes.map((def) => ({
      ...def, name: recipeName(catalog, def), names: namesOfRecipe(catalog, def),
      note: def.station && catalog.item(def.station).name, icon: () => itemIcon(catalog, def.output),
      facts: () => [["takes", inputs(def)], ["makes", [item(def.output, `${def.count} `)]]],
    })),
    Mobs: mobs.map((def) => ({
      ...def, note: `${def.stats.max_hp} HP`, icon: () => mobIcon(catalog, def.id),
      facts: () => [...figures(def.stats), ["drops", (def.drops ?? []).map(drop)]],
    })),
    Effects: effects.map((def) => ({
      ...def,
      facts: () => [["given by", items.filter((one) => one.effects?.some((given) => given.effect === def.id)).map(({ id }) => item(id))]],
    })),
    Files: [...sources.keys()].map((file) => ({ id: file, name: file, file, names: [file, file.slice(file.lastIndexOf("/") + 1)] })),
  };
}

/** @param {Entry} entry */
export function factPanel({ id, name, note, icon, facts }) {
  if (!facts) return undefined;
  return h("div", { class: "facts" },
    h("div", { class: "row" }, icon?.(),
      h("div", {}, h("h1", {}, name), h("p", { class: "muted" }, h("code", {}, id), note && ` · ${note}`))),
    h("dl", {}, facts().filter(([, values]) => values.length > 0).map(([label, values]) =>
      [h("dt", {}, label), h("dd", { class: "row chips" }, ...values)])));
}

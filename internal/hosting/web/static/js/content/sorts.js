// The sorts of thing that the Content tab lists, and what it says of each.
import { button, h } from "../dom.js";
import { itemIcon, mobIcon } from "../map/art.js";
import { figure } from "../words.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Child } from "../dom.js" */
/** @import { Drop, Effect, Named, Recipe } from "../types.js" */

/** @typedef {[string, Child[]]} Fact a label and its values */
/** @typedef {Named & {note?: string, icon?: () => Node, facts?: () => Fact[]}} Entry */
/** @typedef {(sort: string, id: string, line?: number) => void} Go */

/** @param {Catalog} catalog @param {Map<string, string>} sources @param {Go} go @returns {Record<string, Entry[]>} */
export function entriesOf(catalog, sources, go) {
  const { items, mobs, effects, recipes } = catalog.content;
  /** @param {string} id @param {string} [before] @param {string} [after] */
  const item = (id, before = "", after = "") =>
    button([itemIcon(catalog, id), before, catalog.item(id).name, after], () => go("Items", id), { class: "chip" });
  /** @param {Named} mob */
  const mob = ({ id, name }) => button([mobIcon(catalog, id), name], () => go("Mobs", id), { class: "chip" });
  /** @param {Drop} drop */
  const drop = ({ item: id, count, chance }) => item(id, `${count} `, chance < 1 ? ` (${figure(chance * 100)}%)` : "");
  /** @param {Effect} effect */
  const effect = ({ effect: id, value }) =>
    button(`${catalog.effectName(id)}${value === 1 ? "" : ` ${value}`}`, () => go("Effects", id), { class: "chip" });
  /** @param {Recipe} recipe */
  const inputs = (recipe) => [
    ...Object.entries(recipe.inputs).map(([id, count]) => item(id, `${count} `)), ...(recipe.station ? [item(recipe.station, "at ")] : []),
  ];
  /** @param {Record<string, number | undefined>} numbers @returns {Fact[]} */
  const figures = (numbers) => Object.entries(numbers).map(([name, n]) => [name.replace("_", " "), n ? [figure(n)] : []]);
  /** @param {string} id @returns {(source: {drops?: Drop[]}) => unknown} */
  const drops = (id) => (source) => source.drops?.some((one) => one.item === id);

  return {
    Items: items.map((def) => ({
      ...def, note: def.kind, icon: () => itemIcon(catalog, def.id),
      facts: () => {
        const { id, max_stack, capacity, damage, mining_power, defense, heal, hardness } = def;
        return [
          ...figures({ max_stack, capacity, damage, mining_power, defense, heal, hardness }),
          ["effects", (def.effects ?? []).map(effect)],
          ["drops", (def.drops ?? []).map(drop)],
          ...recipes.filter(({ output }) => output === id).map((recipe) => /** @type {Fact} */ (["made from", inputs(recipe)])),
          ["used for", recipes.filter((one) => Object.hasOwn(one.inputs, id) || one.station === id).map(({ output }) => item(output))],
          ["dropped by", [...items.filter(drops(id)).map((block) => item(block.id)), ...mobs.filter(drops(id)).map(mob)]],
        ];
      },
    })),
    Recipes: recipes.map((def) => ({
      ...def, note: def.station && catalog.item(def.station).name, icon: () => itemIcon(catalog, def.output),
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
    Files: [...sources.keys()].map((file) => ({ id: file, name: file, file })),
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

// Finds recipes, and follows them from item to item.
import { searchIn } from "./search.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Item, Recipe } from "../types.js" */

/** A recipe with no name of its own is shown under its output's. @param {Catalog} catalog @param {Recipe} recipe */
export const recipeName = (catalog, { id, name, output }) => (name === id ? catalog.item(output).name : name);

/** All that a recipe may be looked for by. @param {Catalog} catalog @param {Recipe} recipe */
export const namesOfRecipe = (catalog, { id, name, output }) => [id, name, output, catalog.item(output).name];

/** Also finds the recipes that take what is looked for. @param {Catalog} catalog @param {string} search */
export function findRecipes(catalog, search) {
  return searchIn(catalog.content.recipes, search, (recipe) => namesOfRecipe(catalog, recipe),
    ({ inputs }) => Object.keys(inputs).map((id) => `${id} ${catalog.item(id).name}`).join(" "));
}

/** Returns the recipes that take an item or stand at it, by its ID or by a tag. @param {Catalog} catalog @param {Item} item */
export function recipesUsing(catalog, { id, tags = [] }) {
  const names = [id, ...tags.map((tag) => `#${tag}`)];
  return catalog.content.recipes.filter(({ inputs, station }) => names.some((name) => Object.hasOwn(inputs, name) || station === name));
}

/** Returns the recipes of an item and of all that goes into it, nearest first. @param {Catalog} catalog @param {string} id */
export function recipesBehind(catalog, id) {
  /** @type {Map<string, Recipe[]>} */
  const byOutput = new Map();
  for (const recipe of catalog.content.recipes) byOutput.set(recipe.output, [...(byOutput.get(recipe.output) ?? []), recipe]);
  const needed = new Set([id]), behind = [];
  for (const item of needed) {
    for (const recipe of byOutput.get(item) ?? []) {
      behind.push(recipe);
      for (const input of Object.keys(recipe.inputs)) needed.add(input);
    }
  }
  return behind;
}

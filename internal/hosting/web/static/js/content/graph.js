import { button, h, svg } from "../dom.js";
import { itemIcon } from "../map/art.js";
import { figure } from "../words.js";
import { findRecipes, recipesBehind, recipesUsing } from "./recipes.js";
/** @import { Catalog } from "../catalog.js" */
/** @import { Recipe } from "../types.js" */

/** @typedef {{from: string, to: string, station: boolean, lit: boolean}} Edge */

const [WIDTH, HEIGHT, GAP_X, GAP_Y] = [140, 30, 44, 12];
const MAX_RECIPES = 120;

/** Puts each item one column after the last thing that it is made from. A cycle is cut where it closes. @param {Edge[]} edges */
function columnsOf(edges) {
  /** @type {Map<string, number>} */
  const depths = new Map();
  /** @param {string} id @returns {number} */
  const depthOf = (id) => {
    if (!depths.has(id)) {
      depths.set(id, 0);
      depths.set(id, Math.max(-1, ...edges.filter(({ to }) => to === id).map(({ from }) => depthOf(from))) + 1);
    }
    return depths.get(id) ?? 0;
  };
  for (const { to } of edges) depthOf(to);
  // What is only gathered stands just before its first use, which keeps lines short.
  for (const id of depths.keys()) {
    if (edges.some(({ to }) => to === id)) continue;
    depths.set(id, Math.max(Math.min(...edges.filter(({ from }) => from === id).map(({ to }) => depthOf(to))) - 1, 0));
  }
  return [...new Set(depths.values())].sort((a, b) => a - b).map((depth) => [...depths.keys()].filter((id) => depths.get(id) === depth));
}

/** Orders each column by the height of its items' inputs, so that few lines cross. @param {Edge[]} edges */
function layOut(edges) {
  const columns = columnsOf(edges), tallest = Math.max(...columns.map((column) => column.length));
  /** @type {Map<string, {x: number, y: number}>} */
  const places = new Map();
  columns.forEach((column, x) => {
    /** @param {string} id */
    const pull = (id) => {
      const heights = edges.flatMap(({ from, to }) => (to === id ? places.get(from)?.y ?? [] : []));
      return heights.length > 0 ? heights.reduce((a, b) => a + b) / heights.length : Number.MAX_SAFE_INTEGER;
    };
    column.sort((a, b) => pull(a) - pull(b)).forEach((id, y) =>
      places.set(id, { x: x * (WIDTH + GAP_X), y: (y + (tallest - column.length) / 2) * (HEIGHT + GAP_Y) }));
  });
  return { places, width: columns.length * (WIDTH + GAP_X) - GAP_X, height: tallest * (HEIGHT + GAP_Y) };
}

/**
 * Returns the edges to draw, and how many recipes were wanted. A graph that shows every recipe stays as it is when an
 * item is chosen. Any other gives way to all that goes into the item, and what it goes into directly.
 * @param {Catalog} catalog @param {string} search @param {string} chosen
 */
function select(catalog, search, chosen) {
  const item = catalog.item(chosen), behind = new Set(chosen ? recipesBehind(catalog, chosen) : []);
  const traced = new Set([...behind, ...(chosen ? recipesUsing(catalog, item) : [])]);
  const showsAll = !search && catalog.content.recipes.length <= MAX_RECIPES;
  const wanted = showsAll || traced.size === 0 ? findRecipes(catalog, search) : [...traced];
  /** @param {Recipe} recipe @param {string} from @param {boolean} station @returns {Edge} */
  const edge = (recipe, from, station) => {
    const isChosen = from === chosen || Boolean(item.tags?.some((tag) => from === `#${tag}`));
    return { from, to: recipe.output, station, lit: behind.has(recipe) || isChosen };
  };
  const edges = wanted.slice(0, MAX_RECIPES).flatMap((recipe) => [
    ...Object.keys(recipe.inputs).map((from) => edge(recipe, from, false)), ...(recipe.station ? [edge(recipe, recipe.station, true)] : []),
  ]);
  return { edges, count: wanted.length };
}

/**
 * Draws what is made from what.
 * @param {Catalog} catalog @param {string} search @param {string} chosen @param {(id: string) => void} choose
 */
export function recipeGraph(catalog, search, chosen, choose) {
  const { edges, count } = select(catalog, search, chosen);
  if (edges.length === 0) return h("p", { class: "empty" }, "No recipes.");
  const { places, width, height } = layOut(edges), lit = new Set(edges.filter((edge) => edge.lit));
  const related = new Set([...lit].flatMap(({ from, to }) => [from, to]));
  const rest = lit.size > 0 ? "choose another item to go on from there" : "search for others";
  /** @param {Edge} edge */
  const drawEdge = (edge) => {
    const from = places.get(edge.from) ?? { x: 0, y: 0 }, to = places.get(edge.to) ?? from, bend = GAP_X * 0.6;
    const [x1, y1, x2, y2] = [from.x + WIDTH, from.y + HEIGHT / 2, to.x, to.y + HEIGHT / 2];
    const classes = [edge.station && "station", lit.has(edge) ? "lit" : lit.size > 0 && "faded"];
    return svg("path", { d: `M${x1} ${y1}C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`, class: classes.filter(Boolean).join(" ") });
  };
  return h("div", { class: "graph-box" },
    h("p", { class: "muted small" }, "Choose an item to trace what goes into it. Dashed lines come from stations.",
      count > MAX_RECIPES && ` These are ${MAX_RECIPES} of ${figure(count)} recipes; ${rest}.`),
    h("div", { class: "graph", role: "group", "aria-label": "Recipe graph", style: { width: `${width}px`, height: `${height}px` } },
      svg("svg", { width, height, "aria-hidden": true }, edges.map(drawEdge)),
      [...places].map(([id, { x, y }]) => button([itemIcon(catalog, id), h("span", {}, catalog.item(id).name)], () => choose(id), {
        class: lit.size > 0 && !related.has(id) && "faded", "aria-pressed": id === chosen, title: catalog.item(id).name,
        style: { left: `${x}px`, top: `${y}px`, width: `${WIDTH}px`, height: `${HEIGHT}px` },
      }))));
}

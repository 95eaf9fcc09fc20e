/** @import { Conduct, Content, Item, Mob, Named, Visible } from "./types.js" */

const UNKNOWN = { glyph: "?", color: "#8a8f98" };

/** @template {Named} T @param {T[]} list */
const byID = (list) => new Map(list.map((entry) => [entry.id, entry]));

/** A world's content, by ID. What a missing pack left behind gets a plain stand-in. */
export class Catalog {
  /** @param {Content} content @param {Map<string, HTMLImageElement>} sprites by URL */
  constructor(content, sprites) {
    this.content = content;
    this.sprites = sprites;
    this.items = byID(content.items);
    this.mobs = byID(content.mobs);
    this.effects = byID(content.effects);
    this.stations = new Set(content.recipes.flatMap((recipe) => recipe.station ?? []));
  }

  /** Decodes the sprites first, so that drawing never waits. @param {Content} content */
  static async load(content) {
    const sprites = new Map();
    const urls = new Set([...content.items, ...content.mobs].flatMap((look) => look.sprite ?? []));
    await Promise.allSettled([...urls].map(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      sprites.set(src, image);
    }));
    return new Catalog(content, sprites);
  }

  /** Whether the world is played on the page's own map, by the engine's built-in requests. */
  get playsOnMap() {
    return !this.content.console || this.content.console === "base";
  }

  /** Whether there is a map to play on, even if another pack has the console. */
  get hasBlockGame() {
    return this.content.packs.some(({ name }) => name === "base");
  }

  /** How the world lets players act. Nobody acts before the content has come. */
  get conduct() {
    return /** @type {Conduct} */ (this.content.conduct);
  }

  /** Returns all that a recipe may call an item: its ID, and its tags as in "#wood". @param {string} id */
  selectors(id) {
    return [id, ...(this.item(id).tags ?? []).map((tag) => `#${tag}`)];
  }

  /** @param {string} selector an item's ID, or a tag as in "#wood" */
  selectorName(selector) {
    return selector.startsWith("#") ? `any ${selector.slice(1)}` : this.item(selector).name;
  }

  /** @param {Item} item */
  isStation(item) {
    return this.selectors(item.id).some((selector) => this.stations.has(selector));
  }

  /** @param {string} id @returns {Item} */
  item(id) {
    if (!this.items.has(id)) this.items.set(id, { id, name: id, kind: "unknown", max_stack: 1, ...UNKNOWN });
    return /** @type {Item} */ (this.items.get(id));
  }

  /** @param {string} id @returns {Mob} */
  mob(id) {
    if (!this.mobs.has(id)) this.mobs.set(id, { id, name: id, stats: {}, ...UNKNOWN });
    return /** @type {Mob} */ (this.mobs.get(id));
  }

  /** A stack's label stands in place of its item's name. @param {{item: string, label?: string}} stack */
  nameOf({ item, label }) {
    return label ?? this.item(item).name;
  }

  /** Whether a cell's block, if it has one, keeps entities out. @param {string | undefined} block */
  isWall(block) {
    return block !== undefined && this.item(block).solid !== false;
  }

  /** @param {string} id */
  effectName(id) {
    return this.effects.get(id)?.name ?? id;
  }

  /** @param {Visible} look */
  sprite(look) {
    return this.sprites.get(look.sprite ?? "");
  }

  /** Lists an item's numbers and effects in words. @param {Item} item */
  traits(item) {
    const { damage, mining_power, defense, heal, hardness, capacity } = item;
    const numbers = Object.entries({ damage, "mining power": mining_power, defense, heals: heal, hardness, slots: capacity });
    return [
      ...numbers.filter(([, value]) => value).map(([name, value]) => `${name} ${value}`),
      ...(item.effects ?? []).map(({ effect, value }) => this.effectName(effect) + (value === 1 ? "" : ` ${value}`)),
    ];
  }
}

/** @param {Item} item */
export const isBlock = (item) => item.kind === "placeable" || item.kind === "chest";

/** Gear is worn in the container that has its kind's name. @param {Item} item */
export const isGear = (item) => ["weapon", "armor", "equipment"].includes(item.kind);

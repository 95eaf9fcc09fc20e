/** @import { Area, Entity, Pile, Point, Update, View } from "../types.js" */

/** @param {Point} at @returns {Point} */
export const cellOf = ([x, y]) => [Math.floor(x), Math.floor(y)];

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Point} a @param {Point} b */
export const sameCell = (a, b) => distance(cellOf(a), cellOf(b)) === 0;

/** @param {Area} area @param {Point} at */
export const holds = ([left, top, width, height], [x, y]) => x >= left && y >= top && x < left + width && y < top + height;

/** @param {Area} outer @param {Area} inner */
export const covers = (outer, [x, y, width, height]) => holds(outer, [x, y]) && holds(outer, [x + width - 1, y + height - 1]);

/** @param {Area} area @param {number} margin @returns {Area} */
export const grown = ([x, y, width, height], margin) => [x - margin, y - margin, width + 2 * margin, height + 2 * margin];

/** One area of a world at one seq. */
export class Scene {
  /** Counts changes of blocks. */
  revision = 0;

  /** @param {View} view */
  constructor(view) {
    this.seq = view.seq;
    this.tick = this.fetchedAt = view.tick;
    this.width = view.width;
    this.height = view.height;
    this.spawn = view.spawn;
    this.area = view.area;
    this.you = view.you ?? null;
    this.youAt = view.tick; // the tick that its effects' durations count from
    this.chests = view.chests;
    this.players = new Set(view.players);
    this.entities = new Map(view.entities.map((entity) => [entity.id, entity]));
    /** @type {Map<string, Pile>} */
    this.ground = new Map(view.ground.map((pile) => [String(pile.at), pile]));
    const [, , width, height] = view.area;
    /** @type {(string | undefined)[]} */
    this.blocks = new Array(width * height).fill(undefined);
    view.rows.forEach((runs, y) => {
      for (let i = 0, at = y * width; i < runs.length; at += runs[i], i += 2) {
        if (runs[i + 1] > 0) this.blocks.fill(view.palette[runs[i + 1] - 1], at, at + runs[i]);
      }
    });
  }

  /** @param {Point} cell */
  #index([x, y]) {
    return (y - this.area[1]) * this.area[2] + x - this.area[0];
  }

  /** @param {Point} cell */
  block(cell) {
    return holds(this.area, cell) ? this.blocks[this.#index(cell)] : undefined;
  }

  /** @param {Point} cell */
  isEmpty(cell) {
    return holds(this.area, cell) && !this.block(cell);
  }

  /** Returns somebody else who stands in a cell; a mob if there is one. @param {Point} cell @returns {Entity | undefined} */
  otherAt(cell) {
    const there = [...this.entities.values()].filter(({ id, at }) => id !== this.you?.id && sameCell(at, cell));
    return there.find(({ kind }) => kind === "mob") ?? there[0];
  }

  /** Returns the part of an area that is on the map. @param {Area} area @returns {Area} */
  clip([x, y, width, height]) {
    const left = Math.min(Math.max(x, 0), this.width - 1), top = Math.min(Math.max(y, 0), this.height - 1);
    return [left, top, Math.max(Math.min(x + width, this.width) - left, 1), Math.max(Math.min(y + height, this.height) - top, 1)];
  }

  /**
   * Applies the update that starts at this scene's seq.
   * @param {Update} update
   * @returns {Point[]} where strangers have arrived, whom only a new view can describe
   */
  apply(update) {
    [this.seq, this.tick] = [update.seq, update.tick];
    for (const { at, item } of update.blocks ?? []) {
      if (!holds(this.area, at)) continue;
      this.blocks[this.#index(at)] = item ?? undefined;
      this.revision++;
    }
    for (const pile of update.ground ?? []) {
      if (pile.stacks.length > 0 && holds(this.area, pile.at)) this.ground.set(String(pile.at), pile);
      else this.ground.delete(String(pile.at));
    }
    for (const entity of update.entities ?? []) {
      if (entity.kind === "player") this.players.add(entity.id);
      if (holds(this.area, entity.at)) this.entities.set(entity.id, entity);
      else this.entities.delete(entity.id);
    }
    const strangers = [];
    for (const [id, at] of Object.entries(update.moved ?? {})) {
      const entity = this.entities.get(id);
      if (entity) entity.at = at;
      else strangers.push(at);
    }
    for (const id of update.gone ?? []) {
      this.entities.delete(id);
      this.players.delete(id);
    }
    if (update.you !== undefined) [this.you, this.youAt] = [update.you, update.tick];
    this.chests = update.chests ?? this.chests;
    return strangers;
  }
}

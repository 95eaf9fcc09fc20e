import { isBlock } from "../catalog.js";
import { cellOf, distance, sameCell } from "../map/scene.js";
import { Topic, pause } from "../tasks.js";
import * as hands from "./hands.js";
import { findPath } from "./path.js";
/** @import { Scene } from "../map/scene.js" */
/** @import { Entity, Player, Point } from "../types.js" */
/** @import { Actor } from "./actor.js" */
/** @import { Plan } from "./hands.js" */

export const STEP_MS = 120; // the pace of a walk
const SWING_MS = 400; // from one blow to the next
const MAX_MOVES = 20; // for one step of a slowed player

/** @param {Player} you @param {Point} at */
export const reaches = (you, at) => distance(you.at, at) <= you.stats.reach;

/** What a player can do on the map. Each method runs within an intent of the actor's. */
export class Actions {
  /** The offset of the cell that keys act on. @type {Point} */
  aim = [1, 0];
  /** The cell of the open chest. @type {Point | undefined} */
  chestAt;
  /** The player has gone up to a chest or a station. @type {Topic<"chest" | "crafting">} */
  opened = new Topic();
  #nextBlow = 0;

  /** @param {Actor} actor */
  constructor(actor) {
    this.actor = actor;
  }

  get #catalog() {
    return this.actor.link.catalog;
  }

  /** @param {Player} you @returns {Point} */
  aimed(you) {
    return cellOf([you.at[0] + this.aim[0], you.at[1] + this.aim[1]]);
  }

  /** @param {Player} you @param {Point} side */
  moveAim(you, side) {
    const before = this.aim;
    this.aim = [before[0] + side[0], before[1] + side[1]];
    if (!reaches(you, this.aimed(you))) this.aim = before;
  }

  /** @param {Player} you @param {Scene} scene */
  openChest(you, scene) {
    return scene.chests.find(({ at, slots }) => slots && this.chestAt && sameCell(at, this.chestAt) && reaches(you, at));
  }

  /** Turns, and steps ahead or deals with what is in the way. @param {Player} you @param {Scene} scene @param {Point} side */
  walk(you, scene, side) {
    this.aim = side;
    const ahead = this.aimed(you);
    const blocked = this.#catalog.isWall(scene.block(ahead)) || scene.otherAt(ahead)?.kind === "mob";
    return blocked ? this.act(you, scene, ahead) : this.#step(you, ahead);
  }

  /** Does the obvious thing with a cell. @param {Player} you @param {Scene} scene @param {Point} cell @returns {Plan} */
  act(you, scene, cell) {
    const other = scene.otherAt(cell), block = scene.block(cell), pile = scene.ground.get(String(cell));
    if (other) return this.hit(you, other);
    if (block && this.#catalog.item(block).kind === "chest") {
      this.chestAt = cell;
      this.opened.tell("chest");
      if (reaches(you, cell) && !this.openChest(you, scene)) this.actor.complain("You may not look inside.");
    } else if (block && this.#catalog.stations.has(block)) {
      this.opened.tell("crafting");
    } else if (pile && !this.#catalog.isWall(block)) {
      return this.gather(you, scene);
    } else if (this.#canPlace(you, block)) {
      return [{ type: "place", at: cell }];
    } else if (block) {
      return this.mine(you, scene, cell);
    }
    return [];
  }

  /** Walks to a cell, or near enough to act on it. @param {Player} you @param {Scene} scene @param {Point} cell */
  async approach(you, scene, cell) {
    const catalog = this.#catalog, block = scene.block(cell);
    const places = this.#canPlace(you, block) && reaches(you, cell);
    const opens = block && (catalog.item(block).kind === "chest" || catalog.stations.has(block));
    const acts = places || opens || catalog.isWall(block) || scene.otherAt(cell) || scene.ground.has(String(cell));
    const path = findPath(catalog, scene, cellOf(you.at), (at) => distance(at, cell) <= (acts ? you.stats.reach : 0));
    if (!path) return this.actor.complain("There is no way there. Dig one.");
    for (const next of path) {
      const [moved] = await Promise.all([this.actor.perform(this.#step(you, next)), pause(STEP_MS, this.actor.signal)]);
      scene = await this.actor.mirror.reach(0);
      if (!moved || this.actor.interrupted || !scene.you || !sameCell(scene.you.at, next)) return;
      you = scene.you;
    }
    if (acts) await this.actor.perform(this.act(you, scene, cell));
  }

  /** @param {Player} you @param {Scene} scene @param {Point} at @returns {Plan} */
  mine(you, scene, at) {
    const block = scene.block(at), power = (you.weapon && this.#catalog.item(you.weapon.item).mining_power) ?? 0;
    const needsTool = block && (this.#catalog.item(block).hardness ?? 0) > power;
    return [...(needsTool ? hands.wieldBest(this.#catalog, you, "mining_power") : []), { type: "mine", at }];
  }

  /** A weapon that the player chose stays, unless it is for digging. @param {Player} you @param {Entity} target @returns {Plan} */
  hit(you, target) {
    if (performance.now() < this.#nextBlow) return [];
    this.#nextBlow = performance.now() + SWING_MS;
    const unarmed = !you.weapon || this.#catalog.item(you.weapon.item).mining_power;
    return [...(unarmed ? hands.wieldBest(this.#catalog, you, "damage") : []), { type: "hit", target: target.id }];
  }

  /** Hits the nearest mob. @param {Player} you @param {Scene} scene */
  fight(you, scene) {
    const [mob] = [...scene.entities.values()].filter(({ kind, at }) => kind === "mob" && reaches(you, at))
      .sort((a, b) => distance(you.at, a.at) - distance(you.at, b.at));
    return mob ? this.hit(you, mob) : this.actor.complain("No mob is within reach.");
  }

  /** Puts in the bag all that lies within reach. @param {Player} you @param {Scene} scene @returns {Plan} */
  gather(you, scene) {
    const plan = [...scene.ground.values()].filter(({ at }) => reaches(you, at))
      .flatMap(({ at, stacks }) => stacks.flatMap(() => [{ type: "pick_up", at }, hands.store()]));
    if (plan.length === 0) this.actor.complain("Nothing lies within reach.");
    return plan.length > 0 ? [...hands.free(you), ...plan] : [];
  }

  /** Consumes what is held, or else the first thing in the bag that heals. @param {Player} you */
  eat(you) {
    if (you.cursor && this.#catalog.item(you.cursor.item).kind === "consumable") return [{ type: "consume" }];
    const index = you.inventory.findIndex((slot) => slot && this.#catalog.item(slot.item).heal);
    if (index >= 0 && you.hp < you.stats.max_hp) return hands.apply(this.#catalog, you, index);
    return this.actor.complain(index < 0 ? "You have nothing that heals." : "You are not hurt.");
  }

  /** @param {Player} you @param {string | undefined} block what the cell holds */
  #canPlace(you, block) {
    const hasRoom = !block || this.#catalog.item(block).replaceable;
    return Boolean(hasRoom && you.cursor && isBlock(this.#catalog.item(you.cursor.item)));
  }

  /** A slow player needs several moves for one cell. @param {Player} you @param {Point} cell @returns {Plan} */
  #step({ at: [x, y], stats }, cell) {
    // Parts of a cell are rounded, so none may need all of the speed.
    const needed = distance([x, y], cell) / stats.speed, moves = needed > 1 ? Math.min(Math.floor(needed) + 1, MAX_MOVES) : 1;
    return Array.from({ length: moves }, (_, i) => {
      const left = 1 - (i + 1) / moves;
      return { type: "move", at: [cell[0] + (x - cell[0]) * left, cell[1] + (y - cell[1]) * left] };
    });
  }
}

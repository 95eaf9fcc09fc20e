import { isBlock } from "../catalog.js";
import { cellOf, distance, sameCell } from "../map/scene.js";
import { Topic } from "../tasks.js";
import { Legs } from "./legs.js";
import { Pace } from "./pace.js";
import { canTouch, inSight, reaches } from "./reach.js";
/** @import { Scene } from "../map/scene.js" */
/** @import { Entity, Player, Point } from "../types.js" */
/** @import { Actor } from "./actor.js" */

const MAX_MISSES = 5; // of a mob that moves away while the blow is on its way
const MAX_OVERTAKEN = 3; // tries of one key's step, while something else keeps moving the player

/** @param {Point} at @param {Point} side */
const beside = (at, side) => cellOf([at[0] + side[0], at[1] + side[1]]);

/** @param {Scene} scene @param {Point} cell */
function mobAt(scene, cell) {
  const other = scene.otherAt(cell);
  return other?.kind === "mob" ? other : undefined;
}

/**
 * Turns what a player points at into requests. Each method runs within an intent of the actor's.
 * Those that resolve to true have done something that a held key may do again.
 */
export class Actions {
  /** The offset of the cell that keys act on. @type {Point} */
  aim = [1, 0];
  /** The cell of the open chest. @type {Point | undefined} */
  chestAt;
  /** The containers whose slots a pack's open dialog shows. @type {string[]} */
  inDialog = [];
  /** The player has gone up to a chest or a station. @type {Topic<"chest" | "crafting">} */
  opened = new Topic();
  /** The next click acts as a right click, which a touch screen lacks. */
  breaking = false;
  /** @type {Topic} */
  breakingChanged = new Topic();
  #pace;
  #legs;

  /** @param {Actor} actor */
  constructor(actor) {
    this.actor = actor;
    this.#pace = new Pace(actor);
    this.#legs = new Legs(actor, this.#pace);
  }

  get #catalog() {
    return this.actor.link.catalog;
  }

  /** @param {boolean} breaking */
  setBreaking(breaking) {
    this.breaking = breaking;
    this.breakingChanged.tell();
  }

  /** @param {Player} you */
  aimed(you) {
    return beside(you.at, this.aim);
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

  /** Returns the chest that a dialog shows, or else the open one. @param {Player} you @param {Scene} scene */
  chestInUse(you, scene) {
    return scene.chests.find(({ id }) => this.inDialog.includes(id)) ?? this.openChest(you, scene);
  }

  /** Whether a click on a cell is a blow. @param {Point} cell */
  isFoeAt(cell) {
    const { scene } = this.actor.mirror, mob = scene && mobAt(scene, cell);
    return Boolean(mob && !this.#talks(mob));
  }

  /** Turns, and steps ahead or deals with what is in the way. @param {Point} side */
  async walk(side) {
    this.aim = side;
    for (let tries = 0; tries < MAX_OVERTAKEN; tries++) {
      const { scene } = this.actor.mirror;
      if (!scene?.you) return false;
      const ahead = this.aimed(scene.you);
      if (this.#isInTheWay(scene, ahead)) return this.act(scene.you, scene, ahead);
      const outcome = await this.#legs.step(scene.you, ahead);
      if (outcome !== "overtaken") return outcome;
    }
    return true;
  }

  /** Walks, digs and fights for as long as a key is held. @param {() => Point | undefined} heldSide */
  async keepWalking(heldSide) {
    for (let goesOn = true; goesOn; ) {
      const ok = await this.#legs.stride((you, scene) => {
        const side = heldSide();
        this.aim = side ?? this.aim;
        return side && !this.#isInTheWay(scene, this.aimed(you)) ? this.aimed(you) : undefined;
      });
      const side = heldSide();
      goesOn = Boolean(ok && side && await this.walk(side));
    }
  }

  /** Does the obvious thing with a cell. That is never to hit a player. @param {Player} you @param {Scene} scene @param {Point} cell */
  async act(you, scene, cell) {
    const { actor } = this, mob = mobAt(scene, cell), block = scene.block(cell);
    if (mob && !this.#talks(mob)) return this.#strike(mob);
    if (mob) {
      await actor.perform({ type: "interact", target: mob.id });
    } else if (this.#opens(block)) {
      await this.#open(you, scene, cell);
    } else if (scene.ground.has(String(cell)) && !this.#catalog.isWall(block)) {
      await actor.perform({ type: "pick_up", all: true });
    } else if (this.#canPlace(you, block)) {
      await actor.perform({ type: "place", at: cell });
    } else if (block) {
      return this.mine(cell);
    }
    return false;
  }

  /** Mines a cell's block or hits whoever stands there, whatever a click would do. @param {Scene} scene @param {Point} cell */
  force(scene, cell) {
    const other = scene.block(cell) ? undefined : scene.otherAt(cell);
    return other ? this.#follow(other, true) : this.mine(cell);
  }

  /**
   * Returns the intent of a click, which walks to the cell or near enough to act on it. Whom it means is
   * settled now, since they may move before its turn comes.
   * @param {Point} cell @param {boolean} forced as by a right click @returns {import("./actor.js").Intent}
   */
  click(cell, forced) {
    const { mirror } = this.actor, catalog = this.#catalog, seen = mirror.scene;
    const other = seen && (forced && !seen.block(cell) ? seen.otherAt(cell) : !forced && mobAt(seen, cell));
    if (other) return () => this.#follow(other, forced);
    return async (you, scene) => {
      const block = scene.block(cell), isFriend = !forced && scene.otherAt(cell)?.kind === "player";
      const places = this.#canPlace(you, block) && reaches(you, cell);
      const handles = !isFriend && (places || catalog.isWall(block) || scene.ground.has(String(cell)));
      const acts = forced ? block : handles || this.#opens(block); // a friend may be standing in a bed
      /** @param {Player} there @param {Scene} now */
      const willDo = (there, now) => (acts ? canTouch(catalog, now, there, cell) : forced || sameCell(there.at, cell));
      const arrived = await this.#legs.walkUntil(willDo, Boolean(acts));
      const now = mirror.scene;
      if (arrived && now?.you && (acts || forced)) await (forced ? this.mine(cell) : this.act(now.you, now, cell));
    };
  }

  /** @param {Point} at */
  async mine(at) {
    await this.#pace.wait("mine");
    this.#pace.charge("mine");
    return this.actor.perform({ type: "mine", at, best_tool: true });
  }

  /** Hits the nearest mob that is not there to be talked to. @param {Player} you @param {Scene} scene */
  fight(you, scene) {
    const [mob] = [...scene.entities.values()]
      .filter((other) => other.kind === "mob" && !this.#talks(other) && this.#canHit(you, scene, other))
      .sort((a, b) => distance(you.at, a.at) - distance(you.at, b.at));
    return mob ? this.#strike(mob) : this.actor.complain("No mob is within reach.");
  }

  /** Goes after somebody, and then hits them or talks to them. @param {Entity} other @param {boolean} forced to hit */
  async #follow(other, forced) {
    const { actor } = this, talks = !forced && this.#talks(other);
    /** Once they are gone, the server will say so. @param {Player} you @param {Scene} scene */
    const isNear = (you, scene) => {
      const now = scene.entities.get(other.id);
      return !now || this.#canHit(you, scene, now);
    };
    for (let misses = 0; await this.#legs.walkUntil(isNear); misses++) {
      if (!talks && !(await this.#windUp())) return;
      const request = talks ? { type: "interact", target: other.id } : { type: "hit", target: other.id, best_tool: true };
      const result = await actor.send(request);
      if (result.code !== "out_of_reach" || misses === MAX_MISSES) return void actor.report(request, result);
    }
  }

  /** @param {Entity} target */
  async #strike(target) {
    return await this.#windUp() && this.actor.perform({ type: "hit", target: target.id, best_tool: true });
  }

  /** Waits for the next blow. It gives way to whatever the player does meanwhile, so that blows do not pile up. */
  async #windUp() {
    const ready = await this.#pace.wait("hit", () => !this.actor.interrupted);
    if (ready) this.#pace.charge("hit");
    return ready;
  }

  /** A block may be a chest, a station and answer `interact`, all at once. @param {Player} you @param {Scene} scene @param {Point} cell */
  async #open(you, scene, cell) {
    const item = this.#catalog.item(scene.block(cell) ?? "");
    if (item.kind === "chest") {
      this.chestAt = cell;
      this.opened.tell("chest");
      const isLocked = canTouch(this.#catalog, scene, you, cell) && !this.openChest(you, scene);
      if (isLocked && !item.on_interact) this.actor.complain("You may not look inside.");
    } else if (this.#catalog.isStation(item)) {
      this.opened.tell("crafting");
    }
    if (item.on_interact) await this.actor.perform({ type: "interact", at: cell });
  }

  /** @param {string | undefined} block */
  #opens(block) {
    const item = block && this.#catalog.item(block);
    return Boolean(item && (item.kind === "chest" || item.on_interact || this.#catalog.isStation(item)));
  }

  /** @param {Entity} other */
  #talks(other) {
    return other.kind === "mob" && Boolean(this.#catalog.mob(other.name).on_interact);
  }

  /** Nobody is hit through a wall, even without fair play. @param {Player} you @param {Scene} scene @param {Entity} other */
  #canHit(you, scene, other) {
    return reaches(you, other.at) && inSight(this.#catalog, scene, you.at, other.at);
  }

  /** @param {Scene} scene @param {Point} cell */
  #isInTheWay(scene, cell) {
    return this.#catalog.isWall(scene.block(cell)) || Boolean(mobAt(scene, cell));
  }

  /** @param {Player} you @param {string | undefined} block what the cell holds */
  #canPlace(you, block) {
    const hasRoom = !block || this.#catalog.item(block).replaceable;
    return Boolean(hasRoom && you.cursor && isBlock(this.#catalog.item(you.cursor.item)));
  }
}

import { cellOf, distance } from "../map/scene.js";
import { findPath } from "./path.js";
/** @import { Scene } from "../map/scene.js" */
/** @import { Player, Point, Request, Result } from "../types.js" */
/** @import { Actor } from "./actor.js" */
/** @import { Pace } from "./pace.js" */

const MAX_UNANSWERED = 4; // steps
const MAX_STEPS = 500; // towards a goal that keeps moving
const LEAP = 8; // cells from one step to the next, which no walk or fall explains
const MIN_SPEED = 0.01; // below which the engine takes no step

/** Walks a cell at a time. Each method runs within an intent of the actor's, and reports whether it went well. */
export class Legs {
  /** @param {Actor} actor @param {Pace} pace */
  constructor(actor, pace) {
    this.actor = actor;
    this.pace = pace;
  }

  /** @param {Player} you @param {Point} cell @returns {Promise<boolean | "overtaken">} */
  async step(you, cell) {
    await this.pace.wait("move");
    const request = this.#move(you, cell);
    return this.#settle(you.at, request, await this.actor.send(request));
  }

  /**
   * Takes steps for as long as there is a next one. It does not wait for their answers, so that a distant server
   * does not slow the walk. `next` gets the player as they will be after the steps that are on their way.
   * @param {(you: Player, scene: Scene) => Point | undefined} next
   */
  async stride(next) {
    const { actor } = this;
    /** @type {Set<Promise<void>>} */
    const unanswered = new Set();
    /** @type {Point | undefined} */
    let expected;
    let ok = true, astray = false;
    while (await this.pace.wait("move", () => !actor.interrupted)) {
      if (astray || unanswered.size >= MAX_UNANSWERED) await (astray ? Promise.all(unanswered) : Promise.race(unanswered));
      const { scene } = actor.mirror, alone = unanswered.size === 0;
      if (!ok || actor.interrupted || !scene?.you) break;
      astray &&= !alone;
      const you = alone || !expected ? scene.you : { ...scene.you, at: expected };
      expected = next(you, scene);
      if (!expected) break;
      const request = this.#move(you, expected);
      const answer = actor.send(request).then((result) => {
        // A step that went by a guess is decided again from where the player turns out to be.
        if (alone) ok = Boolean(this.#settle(you.at, request, result));
        astray ||= !result.ok;
        unanswered.delete(answer);
      });
      unanswered.add(answer);
    }
    await Promise.all(unanswered);
    return ok && !actor.interrupted;
  }

  /**
   * Walks around walls until the player is somewhere that will do.
   * @param {(you: Player, scene: Scene) => boolean} willDo @param {boolean} [toStay] whether to walk on to where they can stand
   */
  async walkUntil(willDo, toStay = false) {
    const { actor } = this;
    let steps = 0, lost = false, carriedOff = false, last = actor.mirror.scene?.you?.at;
    const arrived = () => Boolean(actor.mirror.scene?.you && willDo(actor.mirror.scene.you, actor.mirror.scene));
    while (!arrived()) {
      const ok = await this.stride((you, scene) => {
        carriedOff = last !== undefined && distance(last, you.at) > LEAP;
        last = you.at;
        if (carriedOff) return undefined;
        const path = findPath(actor.link.catalog, scene, cellOf(you.at), (at) => willDo({ ...you, at }, scene), toStay);
        if (!path?.length && willDo(you, scene)) return undefined;
        lost = !path || ++steps > MAX_STEPS;
        return lost ? undefined : path?.[0] ?? cellOf(you.at);
      });
      if (lost) actor.complain("There is no way there. Dig one.");
      if (lost || carriedOff || !ok || !actor.mirror.scene?.you) return false;
    }
    return true;
  }

  /**
   * Reports a step's result. One is "overtaken" if it failed after something else had moved the player, as a fall does.
   * That is no mistake of theirs, so they are not told.
   * @param {Point} from @param {Request} request @param {Result} result
   */
  #settle(from, request, result) {
    const now = this.actor.mirror.scene?.you;
    return !result.ok && now && distance(from, now.at) > 0 ? "overtaken" : this.actor.report(request, result);
  }

  /** Charges for a step, and returns its request. @param {Player} you @param {Point} cell */
  #move({ at, stats }, cell) {
    this.pace.charge("move", stats.speed < MIN_SPEED ? 1 : distance(at, cell) / stats.speed);
    return { type: "move", at: cell, one_cell: true };
  }
}

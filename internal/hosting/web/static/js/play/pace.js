import { pause } from "../tasks.js";
/** @import { Actor } from "./actor.js" */

/** @typedef {"move" | "hit" | "mine"} Deed */

const MARGIN = 1.03; // under fair play, for a server whose clock runs a little slow
const TIMER_MS = 20; // how late a timer may be, and the time still be made up

/** Keeps the player to the pace that the server names. */
export class Pace {
  /** @type {Record<Deed, number>} */
  #readyAt = { move: 0, hit: 0, mine: 0 };

  /** @param {Actor} actor */
  constructor(actor) {
    this.actor = actor;
  }

  /** Waits for a deed's turn, or until the wait is no longer wanted. @param {Deed} deed @param {() => boolean} [wanted] */
  async wait(deed, wanted = () => true) {
    while (this.#left(deed) > 0 && wanted()) await pause(Math.min(this.#left(deed), TIMER_MS), this.actor.signal);
    return this.#left(deed) <= 0;
  }

  /** @param {Deed} deed @param {number} [times] how many of it were done */
  charge(deed, times = 1) {
    const { conduct } = this.actor.link.catalog, ms = times * conduct[`${deed}_ms`] * (conduct.fair_play ? MARGIN : 1);
    this.#readyAt[deed] = Math.max(this.#readyAt[deed], performance.now() - TIMER_MS) + ms;
  }

  /** @param {Deed} deed */
  #left(deed) {
    return this.#readyAt[deed] - performance.now();
  }
}

import { explain } from "./report.js";
/** @import { Mirror } from "../map/mirror.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Link } from "../net/link.js" */
/** @import { Player, Request } from "../types.js" */

/** @typedef {(you: Player, scene: Scene) => Request[] | Promise<unknown> | void} Intent makes a plan, or acts by itself */

const MAX_WAITING = 12;

/** Carries out what the player means to do, one thing at a time, each planned from the world that the last one left. */
export class Actor {
  /** @type {Intent[]} */
  #waiting = [];
  busy = false;

  /** @param {Link} link @param {Mirror} mirror @param {(text: string) => void} complain @param {AbortSignal} signal */
  constructor(link, mirror, complain, signal) {
    this.link = link;
    this.mirror = mirror;
    this.complain = complain;
    this.signal = signal;
  }

  /** Whether something new waits, for which a long walk should stop. */
  get interrupted() {
    return this.#waiting.length > 0;
  }

  /** @param {Intent} intent */
  async intend(intent) {
    if (this.#waiting.length < MAX_WAITING) this.#waiting.push(intent);
    if (this.busy) return;
    this.busy = true;
    try {
      for (let next; (next = this.#waiting.shift()); ) {
        const scene = await this.mirror.reach(0), plan = scene.you && (await next(scene.you, scene));
        if (Array.isArray(plan)) await this.perform(plan);
      }
    } finally {
      [this.busy, this.#waiting] = [false, []];
    }
  }

  /** Sends requests until one is rejected, waits to see them done, and reports whether all were. @param {Request[]} plan */
  async perform(plan) {
    for (const request of plan) {
      const { seq, results: [result] } = await this.link.send(request, this.signal);
      const scene = await this.mirror.reach(seq);
      if (!result.ok) {
        this.complain(explain(this.link.catalog, scene, request, result));
        return false;
      }
    }
    return true;
  }
}

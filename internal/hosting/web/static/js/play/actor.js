import { Topic, pause } from "../tasks.js";
import { explain } from "./report.js";
/** @import { Mirror } from "../map/mirror.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Link } from "../net/link.js" */
/** @import { Player, Request, Result } from "../types.js" */

/** @typedef {(you: Player, scene: Scene) => Request | Promise<unknown> | void} Intent makes a request, or acts by itself */

const MAX_WAITING = 12;
const MAX_RETRIES = 5; // of a request that fair play finds too early, as when the server has missed ticks

/** Carries out what the player means to do, one thing at a time, each decided from the world that the last one left. */
export class Actor {
  /** What a block or a mob has answered. @type {Topic<string>} */
  answered = new Topic();
  /** The intents that are not finished, the running one included. */
  #unfinished = 0;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @param {Link} link @param {Mirror} mirror @param {(text: string) => void} complain @param {AbortSignal} signal */
  constructor(link, mirror, complain, signal) {
    this.link = link;
    this.mirror = mirror;
    this.complain = complain;
    this.signal = signal;
  }

  get busy() {
    return this.#unfinished > 0;
  }

  /** Whether something new waits, for which a long walk should stop. */
  get interrupted() {
    return this.#unfinished > 1;
  }

  /** Resolves once the intent has been carried out. @param {Intent} intent */
  async intend(intent) {
    if (this.#unfinished > MAX_WAITING) return this.complain("Too much is waiting for the server, so that was not sent.");
    this.#unfinished++;
    const work = this.#last.then(() => this.#carryOut(intent)).finally(() => this.#unfinished--);
    this.#last = work.catch(() => {}); // its failure is the caller's, and the next goes on
    await work;
  }

  /** @param {Intent} intent */
  async #carryOut(intent) {
    const scene = await this.mirror.reach(0);
    if (!scene.you) return this.complain("Join the world first.");
    const outcome = intent(scene.you, scene);
    await (outcome && !(outcome instanceof Promise) ? this.perform(outcome) : outcome);
  }

  /** Sends a request, and waits to see it done. @param {Request} request @returns {Promise<Result>} */
  async send(request) {
    for (let retries = 0; ; retries++) {
      const { seq, results: [result] } = await this.link.send(request, this.signal);
      await this.mirror.reach(seq);
      const { tick_rate, move_ms } = this.link.catalog.conduct;
      if (result.code !== "too_fast" || tick_rate === 0 || retries === MAX_RETRIES) return result;
      await pause(move_ms, this.signal);
    }
  }

  /** Is `send` that tells the player of a rejection, and reports whether there was none. @param {Request} request */
  async perform(request) {
    return this.report(request, await this.send(request));
  }

  /** @param {Request} request @param {Result} result */
  report(request, result) {
    const { catalog } = this.link, { scene } = this.mirror;
    if (result.code === "too_fast" && catalog.conduct.tick_rate === 0) {
      this.complain("Fair play keeps your pace by the clock, and this world's clock is not running.");
    } else if (!result.ok && scene) {
      this.complain(explain(catalog, scene, request, result));
    } else if (request.type === "interact" && typeof result.output === "string") {
      this.answered.tell(result.output);
    }
    return result.ok;
  }
}

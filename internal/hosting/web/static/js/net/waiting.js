import { Topic } from "../tasks.js";

/** Counts what a player has done that the server has not answered, for the top bar to show. */
export class Waiting {
  count = 0;
  /** @type {Topic} */
  changed = new Topic();

  /** Counts one action until some work has ended. A view that queues actions counts each so. @template T @param {Promise<T>} work */
  async during(work) {
    this.#add(1);
    try {
      return await work;
    } finally {
      this.#add(-1);
    }
  }

  /** @param {number} change */
  #add(change) {
    this.count += change;
    this.changed.tell();
  }
}

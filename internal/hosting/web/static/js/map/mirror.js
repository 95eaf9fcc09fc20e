import { Topic, coalesce } from "../tasks.js";
import { Scene, covers, grown, holds } from "./scene.js";
/** @import { Link } from "../net/link.js" */
/** @import { Area, Entity, Update } from "../types.js" */

const MARGIN = 32; // cells fetched around those in sight
const SLACK = 16; // of them, how many must be left before the next fetch
const MAX_SIDE = 512; // the server's limit
const REGENERATION_MS = 500;

/** Returns the query for the area to fetch around one in sight. @param {Area} sight */
export function areaAround(sight) {
  const [x, y, width, height] = grown(sight, MARGIN);
  return [Math.max(x, 0), Math.max(y, 0), Math.min(width, MAX_SIDE), Math.min(height, MAX_SIDE)].join();
}

/** Whether a scene has all that is in sight, and some more. @param {Scene} scene @param {Area} sight */
export function suffices(scene, sight) {
  return covers(scene.area, scene.clip(grown(sight, SLACK)));
}

/** @param {number} level @param {number} max @param {number} rate */
const drifts = (level, max, rate) => (rate < 0 && level > 0) || (rate > 0 && level < max);

/** Whether time alone changes its HP or a gauge. @param {Entity} entity */
const regenerates = ({ hp, stats, gauges = {} }) => drifts(hp, stats.max_hp, stats.regeneration)
  || Object.entries(gauges).some(([id, level]) => drifts(level, stats[`max_${id}`], stats[`${id}_regeneration`]));

/** Keeps a scene of what is in sight up to date, by fetching that area and applying the stream to it. */
export class Mirror {
  /** @type {Scene | undefined} */
  scene;
  /** @type {Topic} */
  changed = new Topic();

  /** @type {Area | undefined} */
  #sight;
  /** The updates that have come while a view is on its way. @type {Update[] | undefined} */
  #meanwhile;
  #link;
  #signal;

  /** @param {Link} link @param {AbortSignal} signal */
  constructor(link, signal) {
    this.#link = link;
    this.#signal = signal;
    this.refresh = coalesce(() => this.#fetch(), 100, signal);
    link.stream.began.listen(signal, this.refresh);
    link.stream.updated.listen(signal, (update) => {
      this.#meanwhile?.push(update);
      this.#apply(update);
      this.changed.tell();
    });
    // Regeneration is in no update, since the server works it out only when asked.
    const timer = setInterval(() => {
      const scene = this.scene, sight = this.#sight;
      if (!scene || !sight || scene.tick === scene.fetchedAt) return;
      if ([...scene.entities.values()].some((entity) => holds(sight, entity.at) && regenerates(entity))) this.refresh();
    }, REGENERATION_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    this.refresh();
  }

  /** Says which cells are in sight. @param {Area} sight */
  look(sight) {
    this.#sight = sight;
    if (this.scene && !this.#meanwhile && !suffices(this.scene, sight)) this.refresh();
  }

  /** Resolves once the scene shows a seq. @param {number} seq @returns {Promise<Scene>} */
  reach(seq) {
    return new Promise((resolve) => {
      const waiting = new AbortController();
      const check = () => {
        if (!this.scene || this.scene.seq < seq) return;
        waiting.abort();
        resolve(this.scene);
      };
      this.changed.listen(waiting.signal, check);
      check();
    });
  }

  async #fetch() {
    const link = this.#link, meanwhile = (this.#meanwhile = /** @type {Update[]} */ ([]));
    try {
      const area = this.#sight && areaAround(this.#sight);
      this.scene = new Scene(await link.get("view", this.#signal, { area, player: link.player }));
    } finally {
      this.#meanwhile = undefined;
    }
    for (const update of meanwhile) this.#apply(update);
    this.changed.tell();
  }

  /** A view may be ahead of the stream, or lie within an update that makes up for lost time. @param {Update} update */
  #apply(update) {
    const scene = this.scene, sight = this.#sight;
    if (!scene || update.seq <= scene.seq) return;
    if (update.stale || update.from !== scene.seq) this.refresh();
    else if (scene.apply(update).some((at) => holds(sight ? grown(sight, SLACK) : scene.area, at))) this.refresh();
  }
}

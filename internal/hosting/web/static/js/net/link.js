import { Catalog } from "../catalog.js";
import { Topic, coalesce } from "../tasks.js";
import { newRequestID } from "./api.js";
import { Stream } from "./stream.js";
/** @import { Api, Options } from "./api.js" */
/** @import { Frame, Request, Result } from "../types.js" */

/** One player's tie to one world: its routes, its stream and its current content. */
export class Link {
  catalog = new Catalog({ digest: "", packs: [], items: [], recipes: [], mobs: [], effects: [] }, new Map());
  /** The catalog is new. The first time, the stream is open too. @type {Topic} */
  loaded = new Topic();
  /** Something happened besides time passing. @type {Topic} */
  changed = new Topic();

  /** @param {Api} api @param {{world: string, player: string, operator: boolean}} seat @param {AbortSignal} signal */
  constructor(api, { world, player, operator }, signal) {
    this.api = api;
    this.world = world;
    this.player = player;
    this.operator = operator;
    this.path = `worlds/${encodeURIComponent(world)}`;
    this.stream = new Stream(`${this.path}/events`, api.token, operator ? player : undefined, signal);

    const load = coalesce(async () => {
      const content = await this.get("content", signal);
      if (content.digest === this.catalog.content.digest) return;
      this.catalog = await Catalog.load(content);
      this.loaded.tell();
    }, 0, signal);
    let live = false; // as it was before the signal closed the stream
    this.stream.liveChanged.listen(signal, () => (live = this.stream.live));
    this.stream.refused.listen(signal, () => (live = false));
    const getUp = () => {
      if (!live) return;
      const options = { body: { player, stop: true }, once: true, keepalive: true };
      api.call("POST", `${this.path}/console`, new AbortController().signal, options).catch(() => {}); // nobody is left to tell
    };
    addEventListener("pagehide", getUp, { signal });
    signal.addEventListener("abort", getUp);
    let tick = 0;
    this.stream.began.listen(signal, () => {
      load();
      this.changed.tell();
    });
    this.stream.updated.listen(signal, (update) => {
      if (update.packs) load();
      const { blocks, ground, entities, moved, gone, view, stale } = update;
      const onlyTicks = update.seq - update.from === update.tick - tick;
      tick = update.tick;
      if (!onlyTicks || update.events.length > 0 || blocks || ground || entities || moved || gone || view || stale) this.changed.tell();
    });
  }

  /** @param {string} route @param {AbortSignal} signal @param {Options["query"]} [query] */
  get(route, signal, query) {
    return this.api.call("GET", `${this.path}/${route}`, signal, { query });
  }

  /**
   * Sends one request as the player. It is applied once, however often it has to be sent.
   * @param {Request} request @param {AbortSignal} signal @returns {Promise<{seq: number, results: Result[]}>}
   */
  send(request, signal) {
    const body = { ...request, actor: this.player, request_id: newRequestID() };
    return this.api.call("POST", `${this.path}/requests`, signal, { body });
  }

  /**
   * Gives the console one input, likewise once.
   * @param {object} input @param {AbortSignal} signal @param {number} [at] a past seq to draw @returns {Promise<Frame>}
   */
  console(input, signal, at) {
    const body = { player: this.player, request_id: newRequestID(), ...input };
    return this.api.call("POST", `${this.path}/console`, signal, { body, query: { at } });
  }
}

import { Catalog } from "../catalog.js";
import { Topic, coalesce } from "../tasks.js";
import { newRequestID } from "./api.js";
import { Stream } from "./stream.js";
import { Waiting } from "./waiting.js";
/** @import { Api, Options } from "./api.js" */
/** @import { Frame, Request, Result } from "../types.js" */

/**
 * Who is at the page, in which world. The role "player" has the player's own token, and "stand-in" is the operator with only that
 * player's view and rights. With all their own rights, the operator plays as "operator", and looks at somebody else as "watcher".
 * @typedef {{world: string, player: string, role: "player" | "stand-in" | "operator" | "watcher"}} Seat
 */

/** @typedef {{start?: boolean, [field: string]: unknown}} ConsoleInput */

/** The fields of a console's input that are something the player did. */
const DEEDS = ["key", "line", "chat", "use"];

/** One player's tie to one world: its routes, its stream and its current content. */
export class Link {
  catalog = new Catalog({ digest: "", packs: [], items: [], recipes: [], mobs: [], effects: [] }, new Map());
  /** The catalog is new. The first time, the stream is open too. @type {Topic} */
  loaded = new Topic();
  /** Something happened besides time passing. @type {Topic} */
  changed = new Topic();
  /** The server got the player up during a long cut, and they have sat down again. @type {Topic} */
  returned = new Topic();
  waiting = new Waiting();

  /** By which the server tells this tab from the player's others. */
  #client = newRequestID();
  /** The input with which the player sat down, if they have. @type {ConsoleInput | undefined} */
  #start;
  /** The query that every call has. */
  #query;

  /** @param {Api} api @param {Seat} seat @param {AbortSignal} signal */
  constructor(api, { world, player, role }, signal) {
    this.api = api;
    this.world = world;
    this.player = player;
    this.role = role;
    /** Whether calls have the operator's rights. */
    this.operator = role === "operator" || role === "watcher";
    /** Whether the operator acts for somebody else, whom a view must not bring into the world unasked. */
    this.standsIn = role === "stand-in";
    this.path = `worlds/${encodeURIComponent(world)}`;
    this.#query = { as: this.standsIn ? player : undefined };
    const query = { ...this.#query, client: this.#client, player: role === "operator" ? player : undefined };
    this.stream = new Stream(`${this.path}/events`, api.token, query, signal);
    this.#followContent(signal);
    this.#keepSeat(signal);
  }

  /** Whether the server is answering. */
  get connected() {
    return this.stream.live && this.api.stalled === 0;
  }

  /** @param {AbortSignal} signal */
  #followContent(signal) {
    const load = coalesce(async () => {
      const content = await this.get("content", signal);
      if (content.digest === this.catalog.content.digest) return;
      this.catalog = await Catalog.load(content);
      this.loaded.tell();
    }, 0, signal);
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

  /**
   * The server keeps the seat through a reload or a short cut. After a long one this sits down again, unless the player had left
   * the world before it. Signing out and switching world give the seat up at once.
   * @param {AbortSignal} signal
   */
  #keepSeat(signal) {
    let left = false;
    this.stream.updated.listen(signal, ({ you }) => you !== undefined && (left = you === null));
    this.stream.refused.listen(signal, () => (this.#start = undefined));
    this.stream.opened.listen(signal, async ({ seated, resumed }) => {
      this.api.retryOverdue();
      if (!resumed && !seated) this.#start = undefined; // it may be another world of the same name
      if (!this.#start || seated || left) return;
      await this.console(this.#start, signal);
      this.returned.tell();
    });
    signal.addEventListener("abort", () => {
      if (!this.#start) return;
      const options = { body: { player: this.player, client: this.#client, stop: true }, once: true, keepalive: true };
      this.api.call("POST", `${this.path}/console`, AbortSignal.timeout(1000), options).catch(() => {}); // then the grace runs out
    });
  }

  /** @param {string} route @param {AbortSignal} signal @param {Options["query"]} [query] */
  get(route, signal, query) {
    return this.api.call("GET", `${this.path}/${route}`, signal, { query: { ...this.#query, ...query } });
  }

  /**
   * Sends one request as the player. It is applied once, however often it has to be sent.
   * @param {Request} request @param {AbortSignal} signal @returns {Promise<{seq: number, results: Result[]}>}
   */
  send(request, signal) {
    const body = { ...request, actor: this.player, request_id: newRequestID() };
    return this.waiting.during(this.api.call("POST", `${this.path}/requests`, signal, { body, query: this.#query }));
  }

  /**
   * Gives the console one input, likewise once. With `start`, the player sits down.
   * @param {ConsoleInput} input @param {AbortSignal} signal @param {number} [at] a past seq to draw @returns {Promise<Frame>}
   */
  console(input, signal, at) {
    if (input.start && !this.standsIn) this.#start = { ...input, state: undefined };
    const body = { player: this.player, request_id: newRequestID(), client: input.start ? this.#client : undefined, ...input };
    const answer = this.api.call("POST", `${this.path}/console`, signal, { body, query: { ...this.#query, at } });
    return DEEDS.some((name) => input[name] !== undefined) ? this.waiting.during(answer) : answer;
  }
}

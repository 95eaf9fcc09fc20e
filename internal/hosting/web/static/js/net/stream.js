import { Topic, backoff } from "../tasks.js";
import { Refusal, urlOf } from "./api.js";
/** @import { Options } from "./api.js" */
/** @import { Problem, Update } from "../types.js" */

// The server pings every 1.5 seconds. A stream that is silent for QUIET_MS is shown as cut. After LEAST_PATIENCE_MS it is opened
// again, and that doubles each time, in case the silence is one long update on a slow line.
const QUIET_MS = 3500;
const LEAST_PATIENCE_MS = 8000;
const MOST_PATIENCE_MS = 45_000;

/** A world's updates, in order and without gaps, across lost connections. */
export class Stream {
  /** @type {Topic<Update>} */
  updated = new Topic();
  /** Updates begin at a new seq, at first or because some are no longer to be had. @type {Topic} */
  began = new Topic();
  /** @type {Topic<Problem[]>} */
  problems = new Topic();
  /** @type {Topic} */
  liveChanged = new Topic();
  /** It has ended for good. @type {Topic<Refusal>} */
  refused = new Topic();
  /** The server has said hello, at first or again. @type {Topic<{seated: boolean, resumed: boolean}>} */
  opened = new Topic();
  open = false;
  /** It is open, and has been heard from lately. */
  live = false;
  /** The last that was seen. @type {number | undefined} */
  seq;

  #failures = 0;
  #patience = LEAST_PATIENCE_MS;
  #timer = 0;
  /** @type {WebSocket | undefined} */
  #socket;

  /** @param {string} path @param {string} token @param {Options["query"]} query @param {AbortSignal} signal */
  constructor(path, token, query, signal) {
    this.path = path;
    this.token = token;
    this.query = query;
    signal.addEventListener("abort", () => this.#close());
    addEventListener("offline", () => this.#socket && this.#reconnect(), { signal });
    this.#connect();
  }

  #connect() {
    const url = urlOf(this.path, { ...this.query, from: this.seq, auth: this.token ? "message" : undefined });
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    if (this.token) socket.onopen = () => socket.send(JSON.stringify({ token: this.token }));
    socket.onclose = () => this.#reconnect();
    socket.onmessage = ({ data }) => {
      this.#watch();
      if (this.open) this.#setLive(true);
      this.#take(JSON.parse(data));
    };
    this.#watch();
  }

  /** Starts counting the silence afresh. */
  #watch() {
    this.#after(QUIET_MS, () => {
      this.#setLive(false);
      this.#after(this.#patience - QUIET_MS, () => {
        this.#patience = Math.min(2 * this.#patience, MOST_PATIENCE_MS);
        this.#reconnect();
      });
    });
  }

  /** @param {boolean} live */
  #setLive(live) {
    if (live === this.live) return;
    this.live = live;
    this.liveChanged.tell();
  }

  /** @param {any} message */
  #take(message) {
    switch (message.type) {
      case "hello": {
        const resumed = this.seq === message.seq;
        this.seq = message.seq;
        this.open = true;
        this.#failures = 0;
        this.#setLive(true);
        this.opened.tell({ seated: message.seated === true, resumed });
        this.problems.tell([]); // the server repeats those that still hold
        if (!resumed) this.began.tell();
        break;
      }
      case "update":
        this.seq = message.seq;
        this.updated.tell(message);
        break;
      case "ping":
        this.#patience = LEAST_PATIENCE_MS;
        break;
      case "problems":
        this.problems.tell(message.problems);
        break;
      case "error":
        this.#end(new Refusal(message.status, message.error));
    }
  }

  /** @param {Refusal} refusal */
  #end(refusal) {
    if ([404, 409, 410].includes(refusal.status) && this.seq !== undefined) {
      this.seq = undefined;
    } else if (refusal.status !== 429 && refusal.status < 500) {
      this.#close();
      return this.refused.tell(refusal);
    }
    this.#reconnect();
  }

  #reconnect() {
    this.#close();
    this.liveChanged.tell();
    this.#after(backoff(this.#failures++), () => this.#connect());
  }

  #close() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = undefined;
    this.open = false;
    this.live = false;
  }

  /** @param {number} ms @param {() => void} action replaces the one that waits */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}

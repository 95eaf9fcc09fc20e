import { Topic, backoff } from "../tasks.js";
import { Refusal, urlOf } from "./api.js";
/** @import { Problem, Update } from "../types.js" */

const SILENCE_MS = 45_000; // the server pings every 30 seconds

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
  live = false;
  /** The last that was seen. @type {number | undefined} */
  seq;

  #failures = 0;
  #timer = 0;
  /** @type {WebSocket | undefined} */
  #socket;

  /** @param {string} path @param {string} token @param {string | undefined} player @param {AbortSignal} signal */
  constructor(path, token, player, signal) {
    this.path = path;
    this.token = token;
    this.player = player;
    signal.addEventListener("abort", () => this.#close());
    addEventListener("offline", () => this.#socket && this.#reconnect(), { signal });
    this.#connect();
  }

  #connect() {
    const url = urlOf(this.path, { from: this.seq, player: this.player, auth: this.token ? "message" : undefined });
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    if (this.token) socket.onopen = () => socket.send(JSON.stringify({ token: this.token }));
    socket.onclose = () => this.#reconnect();
    socket.onmessage = ({ data }) => {
      this.#after(SILENCE_MS, () => this.#reconnect());
      this.#take(JSON.parse(data));
    };
    this.#after(SILENCE_MS, () => this.#reconnect());
  }

  /** @param {any} message */
  #take(message) {
    switch (message.type) {
      case "hello": {
        const resumed = this.seq === message.seq;
        [this.seq, this.live, this.#failures] = [message.seq, true, 0];
        this.liveChanged.tell();
        this.problems.tell([]); // the server repeats those that still hold
        if (!resumed) this.began.tell();
        break;
      }
      case "update":
        this.seq = message.seq;
        this.updated.tell(message);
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
    [this.#socket, this.live] = [undefined, false];
  }

  /** @param {number} ms @param {() => void} action replaces the one that waits */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}

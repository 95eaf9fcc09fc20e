import { Topic, backoff, pause } from "../tasks.js";

/** A refusal by the server, which trying again would not change. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const PASSING = [429, 502, 503, 504];
const OVERDUE_MS = 1500; // after which a call counts as stalled, though it may yet be answered
const PATIENCE_MS = 30_000; // with a call that can safely be made again

/** @typedef {Record<string, string | number | string[] | undefined>} Query a list repeats its parameter */
/** @typedef {{query?: Query, body?: unknown, once?: boolean, keepalive?: boolean}} Options */

/** Returns an ID that makes a retry safe. crypto.randomUUID would need HTTPS. */
export function newRequestID() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
}

/** Resolves against the page, which a proxy may serve below its root. @param {string} path @param {Options["query"]} query */
export function urlOf(path, query = {}) {
  const url = new URL(`v1/${path}`, document.baseURI);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
  }
  return url;
}

/** Calls the server with one token, or with the browser's cookies alone if that is empty. */
export class Api {
  /** How many calls are overdue, or wait to be tried again. */
  stalled = 0;
  /** @type {Topic} */
  stalledChanged = new Topic();
  /** The attempts that are overdue, and may be given up for new ones. @type {Set<AbortController>} */
  #overdue = new Set();

  /** @param {string} token */
  constructor(token) {
    this.token = token;
  }

  /**
   * Makes a call, and repeats it until it is answered. One that may not be repeated must say `once`.
   * @param {string} method @param {string} path below /v1/ @param {AbortSignal} signal @param {Options} [options]
   * @returns {Promise<any>} the answer's JSON
   */
  async call(method, path, signal, options = {}) {
    let stalled = false;
    const stall = () => {
      if (!stalled) this.#stall(1);
      stalled = true;
    };
    try {
      for (let failures = 0; ; failures++) {
        const attempt = new AbortController();
        const timer = setTimeout(() => {
          this.#overdue.add(attempt);
          stall();
        }, OVERDUE_MS);
        try {
          const limit = options.once ? signal : AbortSignal.any([signal, attempt.signal, AbortSignal.timeout(PATIENCE_MS)]);
          return await this.#attempt(method, path, limit, options);
        } catch (error) {
          signal.throwIfAborted();
          if (error instanceof Refusal && (options.once || !PASSING.includes(error.status))) throw error;
          if (options.once) throw new Refusal(0, "the server did not answer, so this may or may not have been done");
        } finally {
          clearTimeout(timer);
          this.#overdue.delete(attempt);
        }
        stall();
        await pause(backoff(failures), signal);
      }
    } finally {
      if (stalled) this.#stall(-1);
    }
  }

  /** Makes the overdue calls again. It is for when the server is known to be back, since their connections may be dead. */
  retryOverdue() {
    for (const attempt of this.#overdue) attempt.abort();
  }

  /** @param {string} method @param {string} path @param {AbortSignal} signal @param {Options} options */
  async #attempt(method, path, signal, options) {
    const answer = await (await this.open(method, path, signal, options)).json();
    signal.throwIfAborted();
    return answer;
  }

  /**
   * Makes a call once, with no limit of time, and leaves its answer unread. It is for long answers, and those that are not JSON.
   * @param {string} method @param {string} path @param {AbortSignal} signal @param {Options} options
   */
  async open(method, path, signal, { query, body, keepalive }) {
    const response = await fetch(urlOf(path, query), {
      method,
      keepalive,
      headers: this.token ? { Authorization: `Bearer ${this.token}` } : {},
      body: JSON.stringify(body),
      signal,
    });
    if (!response.ok) {
      const refusal = await response.json().catch(() => ({})); // a proxy's is not JSON
      throw new Refusal(response.status, refusal.error ?? `the server answered ${response.status}`);
    }
    return response;
  }

  /** @param {number} change */
  #stall(change) {
    this.stalled += change;
    this.stalledChanged.tell();
  }
}

// Helpers for work that waits.

/** Resolves after a time, or rejects when the signal ends. @param {number} ms @param {AbortSignal} signal @returns {Promise<void>} */
export function pause(ms, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const stop = () => reject(signal.reason);
    signal.addEventListener("abort", stop, { once: true });
    setTimeout(() => {
      signal.removeEventListener("abort", stop);
      resolve();
    }, ms);
  });
}

/** The wait in milliseconds after some failures in a row, spread so that clients do not return at once. @param {number} failures */
export function backoff(failures) {
  return Math.min(200 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}

/**
 * Returns a function that asks for a task to run. Runs never overlap, and are at least `gap` ms apart;
 * all that is asked for meanwhile becomes one more run.
 * @param {() => Promise<unknown>} task @param {number} gap @param {AbortSignal} signal
 */
export function coalesce(task, gap, signal) {
  let running = false, wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
        await pause(gap, signal);
      }
    } finally {
      running = false;
    }
  };
}

/** Tells listeners of values. @template [T=void] */
export class Topic {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /** @param {AbortSignal} until @param {(value: T) => void} listener */
  listen(until, listener) {
    if (until.aborted) return;
    this.#listeners.add(listener);
    until.addEventListener("abort", () => this.#listeners.delete(listener), { once: true });
  }

  /** @param {T} value */
  tell(value) {
    for (const listener of [...this.#listeners]) listener(value);
  }
}

/** Returns a controller that also ends when a parent signal does. @param {AbortSignal} parent */
export function within(parent) {
  const child = new AbortController();
  if (parent.aborted) child.abort();
  parent.addEventListener("abort", () => child.abort(), { signal: child.signal });
  return child;
}

/** @import { Link } from "../net/link.js" */
/** @import { Statistics } from "../types.js" */

/**
 * Returns the statistics of one state with its seq, which the route gives only to samples.
 * @param {Link} link @param {AbortSignal} signal @param {string | number | undefined} at "" or undefined is the latest
 * @returns {Promise<Statistics>}
 */
export async function statisticsAt(link, signal, at) {
  const seq = Number((at ?? "") === "" ? (await link.api.call("GET", link.path, signal)).seq : at);
  return { ...(await link.get("stats", signal, { at: seq })), seq };
}

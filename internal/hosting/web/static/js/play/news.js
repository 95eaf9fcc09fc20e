// Tells a player what happens to them and around them.
import { h } from "../dom.js";
import { openDialog } from "../shell/notices.js";
import { isAside, nameOf, narrate } from "./report.js";
/** @import { MapView } from "../map/map.js" */
/** @import { Scene } from "../map/scene.js" */
/** @import { Link } from "../net/link.js" */
/** @import { Update } from "../types.js" */
/** @import { Feed } from "./feed.js" */

/** @param {Link} link @param {Scene | undefined} scene */
const namer = ({ catalog, player }, scene) => (/** @type {string} */ id) => {
  const entity = scene?.entities.get(id);
  return id === player ? "You" : entity ? nameOf(catalog, entity) : id;
};

/**
 * Tells of what happens to those nearby, and of what anybody says.
 * @param {Link} link @param {Scene} scene as it was before @param {Update} update @param {Feed} feed @param {MapView} map
 */
export function announce(link, scene, update, feed, map) {
  for (const event of update.events) {
    const subject = event.actor ?? event.target, entity = scene.entities.get(subject ?? "");
    const text = narrate(link.catalog, event, namer(link, scene), link.player);
    const hurts = event.target === link.player && ["damage", "death"].includes(event.event);
    if (text && (entity || !subject || event.event === "said")) {
      if (isAside(event, link.player)) feed.mention(text);
      else feed.say(text, hurts || event.event === "script_error");
    }
    if (entity && event.event === "damage") map.float(`−${event.amount}`, entity.at, "#ff9a9d");
    if (entity && event.event === "heal") map.float(`+${event.amount}`, entity.at, "#8ee6a0");
  }
}

/** The map that each link was last played on. @type {WeakMap<Link, {scene: () => Scene | undefined, signal: AbortSignal}>} */
const lastMaps = new WeakMap();

/**
 * Leaves a notice for a player who dies while they are not looking at the map, for as long as the link lasts.
 * @param {Link} link @param {() => Scene | undefined} scene @param {AbortSignal} signal ends when the map is closed
 */
export function watchForDeath(link, scene, signal) {
  const watched = lastMaps.has(link);
  lastMaps.set(link, { scene, signal });
  if (watched) return;
  /** @type {HTMLDialogElement | undefined} */
  let notice;
  link.stream.updated.listen(new AbortController().signal, ({ events }) => {
    const death = events.findLast(({ event, target }) => event === "death" && target === link.player), map = lastMaps.get(link);
    if (!death || !(document.hidden || map?.signal.aborted)) return;
    notice?.close();
    notice = openDialog("While you were away", h("p", {}, narrate(link.catalog, death, namer(link, map?.scene()), link.player), "."));
  });
}

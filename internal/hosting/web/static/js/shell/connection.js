import { h } from "../dom.js";
/** @import { Link } from "../net/link.js" */

/** @param {Link} link */
function troubleOf({ stream, catalog }) {
  if (stream.open) return "No answer…";
  return catalog.content.digest ? "Reconnecting…" : "Connecting…";
}

/** Makes the top bar's word on the connection, and on what is waiting for it. @param {Link} link @param {AbortSignal} signal */
export function connectionOf(link, signal) {
  const element = h("span", { role: "status" });
  const draw = () => {
    const { connected, waiting: { count } } = link;
    const text = connected ? "Live" : `${troubleOf(link)}${count > 0 ? ` ${count} waiting` : ""}`;
    element.className = `connection ${connected ? "live" : "lost"}`;
    if (element.textContent !== text) element.textContent = text; // or a screen reader would repeat it
  };
  for (const topic of [link.stream.liveChanged, link.api.stalledChanged, link.waiting.changed]) topic.listen(signal, draw);
  draw();
  return element;
}

import { button, h } from "../dom.js";
import { addressOf } from "../shell/address.js";
import { openDialog, toast } from "../shell/notices.js";
import { freeName, listWorlds } from "../shell/operator.js";
import { figure, messageOf } from "../words.js";
/** @import { Link } from "../net/link.js" */

const NAME_STEM = 40; // of a world's 64 characters, how many its fork's name keeps

/** Makes a new world from a seq, and opens it. @param {Link} link @param {number} seq @param {AbortSignal} signal */
export async function fork({ api, world }, seq, signal) {
  try {
    const name = freeName(`${world.slice(0, NAME_STEM)}-at-${seq}`, await listWorlds(api, signal));
    const made = await api.call("POST", "worlds", signal, { body: { name, from: { world, seq } }, once: true });
    const news = `Forked ${world} at seq ${figure(seq)}. You are now in ${name}.`;
    if (made.will_reload) tellOfReload(news);
    else toast(news);
    location.hash = addressOf(name, "play");
  } catch (error) {
    if (!signal.aborted) toast(messageOf(error), "bad");
  }
}

/** @param {string} news */
function tellOfReload(news) {
  const dialog = openDialog("The fork runs today's rules", h("p", {}, news),
    h("p", {}, "The packs have changed since that point, and this server runs with ", h("code", {}, "--watch"),
      ". So it puts the fork under the packs as they are now. To play under the old rules, fork on a server without that flag."),
    h("div", { class: "row" }, button("OK", () => dialog.close(), { class: "primary" })));
}

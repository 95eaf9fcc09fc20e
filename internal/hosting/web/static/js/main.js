import { Api, Refusal } from "./net/api.js";
import { saved, takeToken } from "./shell/address.js";
import { ask, toast } from "./shell/notices.js";
import { Shell } from "./shell/shell.js";
import { showSignIn } from "./shell/signin.js";
import { h } from "./dom.js";
import { messageOf } from "./words.js";
/** @import { Me } from "./types.js" */

/** The program around the server has accounts of its own, so a cookie may do in place of a token. */
const hasAccounts = "accounts" in document.documentElement.dataset;

let session = new AbortController();

/** Whether a header could carry it. @param {string} text */
const mayBeToken = (text) => !/[^ -\xff]/.test(text);

/** Forgets the token, and asks for one. @param {string} [reason] */
function signOut(reason) {
  session.abort();
  saved.set("token", "");
  showSignIn(reason, start);
}

/** @param {string} token */
async function start(token) {
  if (!token && !hasAccounts) return signOut();
  if (!mayBeToken(token)) return signOut("That is not a token.");
  session.abort();
  saved.set("token", token);
  const { signal } = (session = new AbortController());
  const api = new Api(token);
  document.body.replaceChildren(h("p", { class: "empty", role: "status" }, "Connecting…"));
  await new Shell(api, await api.call("GET", "me", signal), signOut, signal).start();
}

/** Returns whose a token is, or why it is nobody's. @param {string} token @returns {Promise<Me | Refusal>} */
async function identify(token) {
  if (!mayBeToken(token)) return new Refusal(401, "that is not a token");
  try {
    return await new Api(token).call("GET", "me", new AbortController().signal);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** @param {Me} me */
const nameOf = (me) => (me.operator ? "the operator" : `${me.player} in ${me.world}`);

/** Signs in with a link's token, but asks first if that would sign somebody else out. @param {string} token @param {boolean} shown */
async function openLink(token, shown) {
  const held = saved.get("token");
  if (!held || held === token) return start(token);
  const [current, offered] = await Promise.all([identify(held), identify(token)]);
  if (current instanceof Refusal) return start(token);
  if (!(offered instanceof Refusal) && nameOf(current) === nameOf(offered)) return start(token);
  if (!shown) await start(held);
  if (offered instanceof Refusal) return toast(`That link does not work. ${messageOf(offered)}`, "bad");
  ask("Switch to this link?",
    h("p", {}, `This tab is signed in as ${nameOf(current)}. The link signs it in as ${nameOf(offered)} instead. `,
      "To keep both, open the link in a new tab."),
    "Switch", () => void start(token));
}

// Work that a closed view left behind ends in an AbortError, and a refusal that no view words is shown here.
addEventListener("unhandledrejection", (event) => {
  const error = event.reason;
  if (error instanceof Refusal && error.status === 401) signOut(messageOf(error));
  else if (error instanceof Refusal) toast(messageOf(error), "bad");
  else if (error?.name !== "AbortError") return;
  event.preventDefault();
});
addEventListener("hashchange", () => {
  const token = takeToken();
  if (token) openLink(token, true);
});
openLink(takeToken() || saved.get("token"), false);

import { Api, Refusal } from "./net/api.js";
import { saved, takeToken } from "./shell/address.js";
import { toast } from "./shell/notices.js";
import { Shell } from "./shell/shell.js";
import { showSignIn } from "./shell/signin.js";
import { h } from "./dom.js";
import { messageOf } from "./words.js";

/** The program around the server has accounts of its own, so a cookie may do in place of a token. */
const hasAccounts = "accounts" in document.documentElement.dataset;

let session = new AbortController();

/** Forgets the token, and asks for one. @param {string} [reason] */
function signOut(reason) {
  session.abort();
  saved.set("token", "");
  showSignIn(reason, (token) => {
    saved.set("token", token);
    start();
  });
}

async function start() {
  const token = saved.get("token");
  if (!token && !hasAccounts) return signOut();
  if (/[^ -\xff]/.test(token)) return signOut("That is not a token."); // no header could carry it
  session.abort();
  const { signal } = (session = new AbortController());
  const api = new Api(token);
  document.body.replaceChildren(h("p", { class: "empty", role: "status" }, "Connecting…"));
  await new Shell(api, await api.call("GET", "me", signal), signOut, signal).start();
}

// Work that a closed view left behind ends in an AbortError, and a refusal that no view words is shown here.
addEventListener("unhandledrejection", (event) => {
  const error = event.reason;
  if (error instanceof Refusal && error.status === 401) signOut(messageOf(error));
  else if (error instanceof Refusal) toast(messageOf(error), "bad");
  else if (error?.name !== "AbortError") return;
  event.preventDefault();
});
addEventListener("hashchange", () => takeToken() && start());
takeToken();
start();

import { h } from "../dom.js";
import { fragment } from "./address.js";

export function brand() {
  return h("span", { class: "brand" }, h("img", { src: "icon.svg", alt: "" }), h("span", {}, "sandboxctl"));
}

/** Asks for a token, and also takes a whole link. @param {string | undefined} reason @param {(token: string) => void} submit */
export function showSignIn(reason, submit) {
  const field = h("input", { type: "password", required: true, autocomplete: "off" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const text = field.value.trim();
    submit((text.includes("#") && fragment(text).get("token")) || text);
  };
  document.title = "sandboxctl";
  document.body.replaceChildren(h("main", { class: "signin" }, h("form", { class: "card stack", onsubmit },
    h("h1", {}, brand()),
    h("p", { class: "muted" }, "Play, inspect and rewind the worlds on this server."),
    h("label", {}, "Token or link", field),
    reason && h("p", { class: "bad", role: "alert" }, reason),
    h("button", { class: "primary" }, "Sign in"),
    h("p", { class: "muted small" }, "Players get a link from the operator. The operator's token is SANDBOXCTL_TOKEN, or is in ",
      h("code", {}, "operator.token"), " in the server's data folder."))));
  field.focus();
}

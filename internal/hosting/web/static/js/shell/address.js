// What a tab remembers: its place in the address's fragment, and the rest in its own storage, so
// that two tabs can be two players.

/** Stands in for storage that the browser refuses. @type {Map<string, string>} */
const unsaved = new Map();

export const saved = {
  /** @param {string} name */
  get(name) {
    try {
      return sessionStorage.getItem(name) ?? "";
    } catch {
      return unsaved.get(name) ?? "";
    }
  },
  /** @param {string} name @param {string} value */
  set(name, value) {
    try {
      sessionStorage.setItem(name, value);
    } catch {
      unsaved.set(name, value);
    }
  },
};

/** The fields of a link's fragment, by default the page's own. */
export function fragment(link = location.hash) {
  return new URLSearchParams(link.slice(link.indexOf("#") + 1));
}

/** Takes a token out of the address, and returns it or "". */
export function takeToken() {
  const fields = fragment(), token = fields.get("token");
  if (!token) return "";
  fields.delete("token");
  history.replaceState(null, "", `#${fields}`);
  return token;
}

/**
 * Returns the fragment that leads to a world's tab.
 * @param {string} world @param {string} tab @param {Record<string, string>} [place] within the tab
 */
export function addressOf(world, tab, place = {}) {
  return `#${new URLSearchParams({ world, tab, ...place })}`;
}

/** Returns the link that lets a player in. @param {string} token @param {string} world */
export function invitation(token, world) {
  return `${location.origin}${location.pathname}#${new URLSearchParams({ token, world })}`;
}

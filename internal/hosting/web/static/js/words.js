// Puts values into words.

/** Starts with a capital, and ends with a stop. @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?)]$/.test(text) ? "" : ".");
}

/** @param {number} n */
export function figure(n) {
  return n.toLocaleString("en", { maximumFractionDigits: 3 });
}

/** Returns "1 link" or "2 links". @param {number} n @param {string} noun */
export function counted(n, noun) {
  return `${figure(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** Returns "+2", "−2" or "0". @param {number} n */
export function signed(n) {
  return (n > 0 ? "+" : n < 0 ? "−" : "") + figure(Math.abs(n));
}

/** Returns a time by the reader's clock, with its date unless that is today's. @param {string} time in RFC 3339 */
export function clockTime(time) {
  const then = new Date(time);
  const isToday = then.toDateString() === new Date().toDateString();
  return then.toLocaleString("en", { dateStyle: isToday ? undefined : "medium", timeStyle: "medium", hourCycle: "h23" });
}

/** Splits what was typed at its commas. @param {string} text */
export function termsOf(text) {
  return text.split(",").map((term) => term.trim()).filter(Boolean);
}

/** @param {unknown} error */
export function messageOf(error) {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** Returns JSON on one line, cut to a length. @param {unknown} value @param {number} longest */
export function brief(value, longest) {
  const text = JSON.stringify(value, null, 1).replace(/([[{])\n *|\n *([\]}])/g, "$1$2").replace(/\n */g, " ");
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

/** @param {{file?: string, line?: number}} place */
export function placeOf({ file = "", line }) {
  return line ? `${file}:${line}` : file;
}

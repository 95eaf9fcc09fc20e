/**
 * Returns what matches a search: first what has it as a whole name, then what starts with it, and then the rest.
 * @template T @param {T[]} all @param {string} search in lower case
 * @param {(one: T) => string[]} namesOf @param {(one: T) => string} [detailsOf] what else may hold the search
 */
export function searchIn(all, search, namesOf, detailsOf = () => "") {
  if (!search) return all;
  /** @type {T[][]} */
  const [exact, starting, named, rest] = [[], [], [], []];
  for (const one of all) {
    const names = namesOf(one).map((name) => name.toLowerCase());
    if (names.includes(search)) exact.push(one);
    else if (names.some((name) => name.startsWith(search))) starting.push(one);
    else if (names.some((name) => name.includes(search))) named.push(one);
    else if (`${names.join(" ")} ${detailsOf(one).toLowerCase()}`.includes(search)) rest.push(one);
  }
  return [...exact, ...starting, ...named, ...rest];
}

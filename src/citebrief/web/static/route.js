// The address holds everything that a view shows, so each has a link and Back works.

export const FILTER = ["path", "where", "since", "until", "language", "theme", "themes_key"];

export function route() {
  const query = new URLSearchParams(location.search);
  return { view: "ask", ...Object.fromEntries(query), earlier: query.getAll("earlier") };
}

export const filterOf = (state) => Object.fromEntries(FILTER.filter((key) => state[key]).map((key) => [key, state[key]]));

/** The filter as a request's body has it. */
export function filterFields(state) {
  const { path, where, ...filter } = filterOf(state);
  return { ...filter, path: path && [path], where: where && [where] };
}

export function link(state) {
  const pairs = Object.entries(state).flatMap(([key, values]) => [values].flat().map((value) => [key, value]));
  const query = new URLSearchParams(pairs.filter(([key, value]) => value && !(key === "view" && value === "ask")));
  return query.size ? `/?${query}` : "/";
}

export function go(address, afresh = false) {
  const isHere = new URL(address, location).href === location.href;
  history[isHere ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new CustomEvent("navigated", { detail: { afresh } }));
}

export const again = () => go(location.href, true);

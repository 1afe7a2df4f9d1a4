// The address holds everything that a view shows, so each has a link and Back works.

export const FILTER = ["path", "where", "since", "until", "language", "theme"];

export const route = () => ({ view: "ask", ...Object.fromEntries(new URLSearchParams(location.search)) });

export const filterOf = (state) => Object.fromEntries(FILTER.filter((key) => state[key]).map((key) => [key, state[key]]));

export function link(state) {
  const pairs = Object.entries(state).filter(([key, value]) => value && !(key === "view" && value === "ask"));
  return pairs.length ? `/?${new URLSearchParams(pairs)}` : "/";
}

export function go(address) {
  const isHere = new URL(address, location).href === location.href;
  history[isHere ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("navigated"));
}

export const again = () => go(location.href);

/** Keep something with this entry of the history. */
export const remember = (fields) => history.replaceState({ ...history.state, ...fields }, "");

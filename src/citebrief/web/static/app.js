import "./api.js"; // first, since it takes the token out of the address
import { showAsk } from "./ask.js";
import { $, announce, failure, fill } from "./dom.js";
import { showFolder, watchStatus } from "./folder.js";
import { focusQuery, showForm } from "./form.js";
import { again, filterOf, go, link, route } from "./route.js";
import { showSearch } from "./search.js";
import { clearSource, closeSource } from "./source.js";
import { showMap, showThemes } from "./themes.js";

const VIEWS = new Map(
  Object.entries({ ask: showAsk, search: showSearch, themes: showThemes, map: showMap, folder: showFolder }),
);
let shown = { address: null, work: new AbortController() };

async function show() {
  shown.work.abort();
  shown = { address: location.href, work: new AbortController() };
  const [state, { signal }] = [route(), shown.work];
  if (!VIEWS.has(state.view)) state.view = "ask";
  document.body.dataset.view = state.view;
  document.title = state.q ? `${state.q} – citebrief` : "citebrief";
  for (const tab of document.querySelectorAll("a[data-view]")) {
    const { view } = tab.dataset;
    tab.ariaCurrent = view === state.view ? "page" : null;
    if (view === "ask" || view === "search") tab.href = link({ view, ...filterOf(state) });
  }
  showForm(state);
  clearSource();
  announce("");
  // Each showing has an element of its own, so that a late reply cannot land in the next.
  const view = document.createElement("div");
  fill($("#view"), view);
  $("main").scrollTop = 0;
  if (!state.q && !state.summary) focusQuery();
  try {
    await VIEWS.get(state.view)(view, state, signal);
  } catch (error) {
    if (!signal.aborted && error.status !== 401) fill(view, failure(error, again));
    else fill(view); // the banner says that the link is needed
  }
}

addEventListener("navigated", show);
addEventListener("popstate", () => (location.href === shown.address ? closeSource() : show()));

addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href^='/?'], a[href='/']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(anchor.href);
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeSource();
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input:not([type]), select")) {
    event.preventDefault();
    focusQuery();
  }
});

history.replaceState(null, ""); // a reload asks again
show();
watchStatus();

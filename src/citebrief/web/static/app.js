import "./api.js"; // first, since it takes the token out of the address
import { showAsk } from "./ask.js";
import { showComparison } from "./compare.js";
import { showDocuments } from "./documents.js";
import { $, announce, failure, fill } from "./dom.js";
import { showFolder, watchForChanges, watchStatus } from "./folder.js";
import { focusQuery, hasForm, showForm } from "./form.js";
import { again, filterOf, go, link, route } from "./route.js";
import { showSearch } from "./search.js";
import { clearSource, closeSource } from "./source.js";
import { showTable } from "./table.js";
import { showMap, showThemes } from "./themes.js";

const VIEWS = new Map([
  ["ask", showAsk],
  ["search", showSearch],
  ["documents", showDocuments],
  ["table", showTable],
  ["compare", showComparison],
  ["themes", showThemes],
  ["map", showMap],
  ["folder", showFolder],
]);
const lastOf = new Map(); // each view's state when it was last shown
let shown = { address: null, work: new AbortController() };

/** With `afresh`, a view does its work again even if it has kept the result. */
async function show({ afresh = false } = {}) {
  shown.work.abort();
  shown = { address: location.href, work: new AbortController() };
  const [state, { signal }] = [route(), shown.work];
  if (!VIEWS.has(state.view)) state.view = "ask";
  document.body.dataset.view = state.view;
  document.title = state.q ? `${state.q} – citebrief` : "citebrief";
  lastOf.set(state.view, state);
  showTabs(state);
  showForm(state);
  clearSource();
  announce("");
  watchForChanges(null);
  // Each showing has an element of its own, so that a late reply cannot land in the next.
  const view = document.createElement("div");
  fill($("#view"), view);
  $("main").scrollTop = 0;
  if (!state.q && !state.summary) focusQuery();
  try {
    await VIEWS.get(state.view)(view, state, signal, afresh);
  } catch (error) {
    if (!signal.aborted && error.status !== 401) fill(view, failure(error, again));
    else fill(view); // the banner says that the link is needed
  }
}

/** A tab leads back to what its view last showed, unless the filter has changed since. The filter goes along. */
function showTabs(state) {
  for (const tab of document.querySelectorAll("a[data-view]")) {
    const { view } = tab.dataset;
    const last = lastOf.get(view) ?? { view };
    const isSame = !hasForm(state.view) || link(filterOf(last)) === link(filterOf(state));
    tab.ariaCurrent = view === state.view ? "page" : null;
    tab.href = link(isSame || !hasForm(view) ? last : { view, ...filterOf(state) });
  }
}

addEventListener("navigated", ({ detail }) => show(detail));
addEventListener("popstate", () => (location.href === shown.address ? closeSource() : show()));

addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href^='/?'], a[href='/']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(anchor.href);
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeSource();
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input:not([type]), select, textarea")) {
    event.preventDefault();
    focusQuery();
  }
});

history.replaceState(null, ""); // after a reload, no source covers the view
show();
watchStatus();

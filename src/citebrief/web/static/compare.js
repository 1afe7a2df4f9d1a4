// Two versions of a document, side by side.

import { get } from "./api.js";
import { runs } from "./blocks.js";
import { announce, button, details, download, empty, failure, fill, h, marked, showMore, working } from "./dom.js";
import { watchForChanges } from "./folder.js";
import { again, go, link } from "./route.js";
import { opener } from "./source.js";

const AT_A_TIME = 200;

export async function showComparison(view, state, signal) {
  const result = h("div");
  fill(view, chooser(state, signal), result);
  if (!state.old || !state.new) {
    return fill(result, empty("What changed?", "Choose two versions of a document. Text that only moved, or was renumbered, is no change."));
  }
  fill(result, working("Comparing…"));
  try {
    const comparison = await get("compare", { old: state.old, new: state.new }, signal);
    watchForChanges(comparison.fingerprint);
    announce(comparison.summary);
    fill(result, sideBySide(comparison, state));
  } catch (error) {
    if (error.status === 401) throw error;
    fill(result, failure(error, again)); // below the names, so that a slip in one can be mended
  }
}

function chooser(state, signal) {
  const names = h("datalist", { id: "names" });
  let latest;
  async function suggest({ target }) {
    const asked = (latest = get("documents", { name: target.value, limit: 30 }, signal));
    const { documents = [] } = await asked.catch(() => ({})); // a name can still be typed
    if (asked === latest) fill(names, documents.map(({ id, title }) => new Option(title, id)));
  }
  const field = (name, label) =>
    h("label", {}, label, h("input", { name, value: state[name], list: "names", required: "", onfocus: suggest, oninput: suggest }));
  function onsubmit(event) {
    event.preventDefault();
    go(link({ view: "compare", ...Object.fromEntries(new FormData(event.target)) }));
  }
  return h("form.versions", { onsubmit, autocomplete: "off" }, field("old", "Old version"), field("new", "New version"), h("button.primary", {}, "Compare"), names);
}

function sideBySide({ summary, changes, markdown }, state) {
  if (!changes.length) return empty("No changes", "The two say the same.");
  const table = h("table.changes", {}, h("tr", {}, [state.old, state.new].map((name) => h("th", {}, h("bdi", {}, name)))));
  let shown = 0;
  function next() {
    const sections = runs(changes.slice(shown, (shown += AT_A_TIME)), (run, change) => headingOf(run[0]) === headingOf(change));
    for (const run of sections) {
      if (headingOf(run[0])) table.append(h("tr", {}, h("th.section", { colspan: 2, dir: "auto" }, headingOf(run[0]))));
      table.append(...run.map((change) => h("tr", {}, side(change, "old"), side(change, "new"))));
    }
    return shown < changes.length;
  }
  const save = button("Download", () => download("changes.md", markdown, "text/markdown"));
  return [h("div.row.apart.ruled", {}, h("h2.heading", {}, summary), save), table, next() && showMore(async () => next())];
}

const headingOf = (change) => (change.new ?? change.old).headings.slice(-3).join(" › ");

function side(change, which) {
  const citation = change[which];
  if (!citation) return h("td.muted", {}, change.kind === "added" ? "Added" : "Removed");
  const words = change[`${which}_words`].map((span) => span.map((offset) => offset - citation.start));
  const text = h("p", { dir: "auto" }, marked([...citation.quote], words));
  return h(`td.${which}`, {}, opener(h("div", {}, text, details(citation.place)), [citation]));
}

// Documents for a query, and the words that are used like it.

import { get } from "./api.js";
import { announce, counted, empty, fill, h, marked, working } from "./dom.js";
import { filterOf, link } from "./route.js";
import { passage } from "./source.js";

const [FIRST, MOST] = [20, 200];

export async function showSearch(view, state, signal) {
  if (!state.q) {
    const operators = [h("code", {}, '"a phrase"'), ", ", h("code", {}, "+required"), " and ", h("code", {}, "-excluded")];
    return fill(view, empty("Find a document", "Each result opens at its best match.", ["You can use ", operators, "."]));
  }
  fill(view, working("Searching…"));
  const k = state.more ? MOST : FIRST;
  const word = state.q.replace(/(^|\s)-\S+/g, "").slice(0, 200);
  const [{ hits }, { words }] = await Promise.all([
    get("search", { q: state.q, k, ...filterOf(state) }, signal),
    get("related", { word, k: 8, ...(state.language && { language: state.language }) }, signal),
  ]);
  const found = hits.length === k ? `The best ${k} documents` : counted(hits.length, "document");
  const advice = Object.keys(filterOf(state)).length ? "Try other words, or remove a condition." : "Try other words.";
  const chips = words.map(({ word }) => h("a.chip", { href: link({ ...state, q: word, more: "" }) }, word));
  announce(found);
  fill(
    view,
    words.length > 0 && h("div.chips.related", {}, h("h2.heading", {}, "Related words"), chips),
    hits.length ? h("h2.heading.ruled", {}, found) : empty("Nothing matches", advice),
    h("ul.passages", {}, hits.map(result)),
    hits.length === FIRST && !state.more && h("a", { href: link({ ...state, more: 1 }) }, "Show more"),
  );
}

const result = (hit) =>
  passage({ ...hit, quote: hit.snippet }, h("p", { dir: "auto", lang: hit.language }, marked([...hit.snippet], hit.matches)));

// Documents for a query, and the words that are used like it.

import { get } from "./api.js";
import { announce, counted, empty, fill, h, marked, showMore, working } from "./dom.js";
import { undatedNote } from "./documents.js";
import { watchForChanges } from "./folder.js";
import { filterOf, link } from "./route.js";
import { passage } from "./source.js";

const AT_A_TIME = 20;

export async function showSearch(view, state, signal) {
  if (!state.q) {
    const operators = [h("code", {}, '"a phrase"'), ", ", h("code", {}, "+required"), " and ", h("code", {}, "-excluded")];
    return fill(view, empty("Find a document", "Each result opens at its best match, and steps through the others.", ["You can use ", operators, "."]));
  }
  fill(view, working("Searching…"));
  const list = h("ul.passages");
  async function next() {
    const found = await get("search", { q: state.q, k: AT_A_TIME, offset: list.children.length, counts: true, ...filterOf(state) }, signal);
    list.append(...found.hits.map((hit, n) => result(hit, found.match_counts[n], state.q)));
    return { ...found, hasMore: found.hits.length > 0 && list.children.length < found.total };
  }
  const word = state.q.replace(/(^|\s)-\S+/g, "").slice(0, 200);
  const [{ total, undated, hasMore, fingerprint }, { words }] = await Promise.all([
    next(),
    get("related", { word, k: 8, ...(state.language && { language: state.language }) }, signal),
  ]);
  const advice = Object.keys(filterOf(state)).length ? "Try other words, or remove a condition." : "Try other words.";
  const chips = words.map(({ word }) => h("a.chip", { href: link({ ...state, q: word }) }, word));
  watchForChanges(fingerprint);
  announce(counted(total, "document"));
  fill(
    view,
    words.length > 0 && h("div.chips.related", {}, h("h2.heading", {}, "Related words"), chips),
    total ? h("h2.heading.ruled", {}, counted(total, "document")) : empty("Nothing matches", advice),
    undatedNote(undated),
    list,
    hasMore && showMore(async () => (await next()).hasMore),
  );
}

function result(hit, count, query) {
  const snippet = h("p", { dir: "auto", lang: hit.language }, marked([...hit.snippet], hit.matches));
  const tally = count > 0 && h("span.muted.tally", {}, count === 1 ? "1 match" : `${count.toLocaleString("en")} matches`);
  return passage({ ...hit, quote: hit.snippet }, [snippet, tally], count > 0 && query);
}

// What is indexed, by name.

import { get } from "./api.js";
import { announce, counted, details, empty, fill, h, showMore, working } from "./dom.js";
import { watchForChanges } from "./folder.js";
import { filterOf } from "./route.js";
import { opener, wholeDocument } from "./source.js";

export const undatedNote = (count) => count > 0 && h("p.muted", {}, `The date filter left out ${counted(count, "document")} with no date.`);

export async function showDocuments(view, state, signal) {
  fill(view, working("Listing…"));
  const list = h("ul.passages.names");
  async function next() {
    const found = await get("documents", { name: state.q ?? "", offset: list.children.length, ...filterOf(state) }, signal);
    list.append(...found.documents.map(entry));
    return { ...found, hasMore: list.children.length < found.total };
  }
  const { total, undated, hasMore, fingerprint } = await next();
  watchForChanges(fingerprint);
  announce(counted(total, "document"));
  fill(
    view,
    total ? h("h2.heading", {}, counted(total, "document")) : empty("No documents", "Try another name, or remove a condition."),
    undatedNote(undated),
    list,
    hasMore && showMore(async () => (await next()).hasMore),
  );
}

function entry({ id, title, metadata, length }) {
  const about = details(title && id, metadata.date, counted(length, "character"));
  return h("li", {}, opener(h("div", {}, h("strong", { dir: "auto" }, title || id), about), wholeDocument({ id, title })));
}

// Every place in one document where a query matches, one after another.

import { get } from "./api.js";
import { h } from "./dom.js";

const MOST = 10_000;

/** The reader's view of a hit, with the document's matches, at the first of them that the hit shows. */
export async function withMatches(view, signal) {
  const [[hit]] = view.places;
  const found = await get("matches", { q: view.query, doc_id: hit.doc_id, limit: MOST }, signal);
  const matches = found.matches.map(asCitation);
  const at = matches.findIndex((match) => match.end > hit.start && match.start < hit.end && match.page === hit.page);
  return { ...view, matches, total: found.total, at: Math.max(at, 0) };
}

function asCitation(hit) {
  const [first, last] = [hit.matches[0][0], hit.matches.at(-1)[1]];
  return { ...hit, start: hit.start + first, end: hit.start + last, quote: [...hit.snippet].slice(first, last).join("") };
}

export const atMatch = ({ matches, at }) => (matches?.length ? [matches[at]] : null);

export function stepper({ matches, total, at }, change) {
  if (!matches?.length) return null;
  const step = (label, sign, by) => change(label, { at: (at + by + matches.length) % matches.length, page: undefined, reach: undefined }, sign);
  const all = `${total > matches.length ? "the first " : ""}${matches.length.toLocaleString("en")}`;
  const position = h("span.muted", { role: "status" }, `Match ${(at + 1).toLocaleString("en")} of ${all}`);
  return h("div", {}, step("Previous match", "↑", -1), position, step("Next match", "↓", 1));
}

// The collection's themes, and its map.

import { fingerprintOf, get, request } from "./api.js";
import { announce, counted, empty, failure, fill, h, working } from "./dom.js";
import { watchForChanges } from "./folder.js";
import { again, link } from "./route.js";
import { openSource, opener, wholeDocument } from "./source.js";

export async function showThemes(view, _, signal) {
  fill(view, working("Finding themes…"));
  const { themes, key, fingerprint } = await get("themes", {}, signal);
  watchForChanges(fingerprint);
  if (!themes.length) return fill(view, empty("No themes", "There are no documents to group."));
  announce(counted(themes.length, "theme"));
  const heading = h("div.row.apart", {}, h("h2.heading", {}, counted(themes.length, "theme")), renewal(view, signal));
  fill(view, heading, h("ul.themes", {}, themes.map((theme) => card(theme, key))));
}

function renewal(view, signal) {
  const count = h("input", { type: "number", min: 1, max: 100, placeholder: "any" });
  async function onsubmit(event) {
    event.preventDefault();
    fill(view, working("Finding new themes…"));
    await request("themes", count.value ? { k: count.value } : {}, { method: "POST", signal }).then(again, (error) => fill(view, failure(error, again)));
  }
  return h("form.options", { onsubmit }, h("label", {}, "How many", count), h("button.quiet", {}, "Find new themes"));
}

function card({ number, label, documents, share, typical }, themes_key) {
  const [bar, within] = [h("span"), { theme: String(number), themes_key }];
  bar.style.width = `${100 * share}%`;
  const example = (id) => h("li", {}, opener(h("bdi", {}, id), wholeDocument({ id })));
  return h(
    "li",
    {},
    h("h3", {}, h("span.mark", {}, within.theme), h("bdi", {}, label)),
    h("div.row", {}, h("div.share", {}, bar), h("span.muted", {}, `${counted(documents, "document")}, ${Math.round(100 * share)}%`)),
    h("ul.typical", { "aria-label": "Typical documents" }, typical.slice(0, 3).map(example)),
    h(
      "div.chips",
      {},
      h("a.chip", { href: link({ summary: 1, ...within }) }, "Summarise"),
      h("a.chip", { href: link(within) }, "Ask within"),
      h("a.chip", { href: link({ view: "search", ...within }) }, "Search within"),
      h("a.chip", { href: link({ view: "documents", ...within }) }, "List"),
    ),
  );
}

export async function showMap(view, _, signal) {
  fill(view, working("Drawing the map…"));
  const response = await request("map", {}, { signal });
  const html = await response.text();
  watchForChanges(fingerprintOf(response));
  const frame = h("iframe", { src: "/frame.html", sandbox: "allow-scripts", title: "Map of the documents" });
  frame.addEventListener("load", () => frame.contentWindow.postMessage(html, "*"), { once: true });
  const open = ({ source, data }) => source === frame.contentWindow && openSource(frame, wholeDocument(data));
  addEventListener("message", open, { signal });
  fill(view, frame);
}

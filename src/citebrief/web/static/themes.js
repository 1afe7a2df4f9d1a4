// The collection's themes, and its map.

import { get, request } from "./api.js";
import { announce, counted, empty, fill, h, working } from "./dom.js";
import { link } from "./route.js";
import { opener } from "./source.js";

export async function showThemes(view, _, signal) {
  fill(view, working("Finding themes…"));
  const { themes } = await get("themes", {}, signal);
  if (!themes.length) return fill(view, empty("No themes", "There are no documents to group."));
  announce(counted(themes.length, "theme"));
  fill(view, h("h2.heading", {}, counted(themes.length, "theme")), h("ul.themes", {}, themes.map(card)));
}

function card({ number, label, documents, share, typical }) {
  const [bar, theme] = [h("span"), String(number)];
  bar.style.width = `${100 * share}%`;
  const example = (id) => h("li", {}, opener(h("bdi", {}, id), [{ doc_id: id, start: 0, end: 0, quote: "" }]));
  return h(
    "li",
    {},
    h("h3", {}, h("span.mark", {}, theme), h("bdi", {}, label)),
    h("div.row", {}, h("div.share", {}, bar), h("span.muted", {}, `${counted(documents, "document")}, ${Math.round(100 * share)}%`)),
    h("ul.typical", { "aria-label": "Typical documents" }, typical.slice(0, 3).map(example)),
    h(
      "div.chips",
      {},
      h("a.chip", { href: link({ summary: 1, theme }) }, "Summarise"),
      h("a.chip", { href: link({ theme }) }, "Ask within"),
      h("a.chip", { href: link({ view: "search", theme }) }, "Search within"),
    ),
  );
}

export async function showMap(view, _, signal) {
  fill(view, working("Drawing the map…"));
  const html = await (await request("map", {}, { signal })).text();
  const frame = h("iframe", { src: "/frame.html", sandbox: "allow-scripts", title: "Map of the documents" });
  frame.addEventListener("load", () => frame.contentWindow.postMessage(html, "*"), { once: true });
  fill(view, frame);
}

// The pane beside the results: a source, scrolled to what was cited.

import { get } from "./api.js";
import { $, button, failure, fill, h, marked, notice, working } from "./dom.js";

const CONTEXT = 4000; // characters on each side
const pane = $("#source");
const narrow = matchMedia("(width < 900px)");
let [selected, loading] = [null, new AbortController()];

/** Make an element open citations. A real button cannot wrap inside a paragraph. */
export function opener(element, citations) {
  Object.assign(element, { role: "button", tabIndex: 0 });
  element.classList.add("opens");
  element.addEventListener("click", () => {
    if (getSelection().isCollapsed || !element.contains(getSelection().focusNode)) select(element, citations);
  });
  element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (event.altKey || event.metaKey || (!step && event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    if (!step) return select(element, citations);
    const all = [...document.querySelectorAll(".opens")];
    const next = all[all.indexOf(element) + step];
    next?.focus();
    if (selected) next?.click();
  });
  return element;
}

const details = (...parts) => parts.filter(Boolean).map((part) => h("bdi", {}, part));

export function passage(citation, text) {
  const { doc_id, title, place, date } = citation;
  const heading = [h("strong", { dir: "auto" }, title || doc_id), h("div.details", {}, details(title && doc_id, place, date))];
  return h("li", {}, opener(h("div", {}, heading, text), [citation]));
}

export function clearSource() {
  loading.abort();
  selected?.removeAttribute("aria-current");
  selected = null;
  setOpen(false);
  const keys = [h("kbd", {}, "↑"), h("kbd", {}, "↓"), " to move, ", h("kbd", {}, "Esc"), " to close, ", h("kbd", {}, "/"), " to type"];
  fill(pane, h("div.empty", {}, h("p", {}, "Select a sentence or a result, and its source opens here."), h("p.keys", {}, keys)));
}

export function closeSource() {
  if (!selected) return;
  if (history.state?.covered) return history.back(); // which closes it
  const last = selected;
  clearSource();
  last.focus();
}

function setOpen(isOpen) {
  pane.classList.toggle("open", isOpen);
  $("main").inert = isOpen && narrow.matches;
}

narrow.addEventListener("change", () => setOpen(Boolean(selected)));

function select(element, citations) {
  selected?.removeAttribute("aria-current");
  selected = element;
  element.ariaCurrent = "true";
  // Where the pane covers the results, Back should uncover them.
  if (narrow.matches && !history.state?.covered) history.pushState({ ...history.state, covered: true }, "");
  setOpen(true);
  const places = [...Map.groupBy(citations, (c) => JSON.stringify([c.doc_id, c.page, c.place])).values()];
  show({ places, chosen: 0 });
}

/** `places` holds the citations of each cited place. `page`, `asText` and `reach` are how the chosen one is seen. */
async function show(view, focus = narrow.matches && "Close") {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const citations = view.places[view.chosen];
  const [{ doc_id, title, place, date }] = citations;
  const change = (label, fields) => button(label, () => show({ ...view, ...fields }, label));
  const tools = h("div.tools");
  const body = h("div.reader", { tabindex: 0, role: "region", "aria-label": "The source's text" }, working("Opening…"));
  const name = h("div.name", {}, h("h2", { dir: "auto" }, title || doc_id), h("div.details", {}, details(title && doc_id, place, date)));
  const tabs = view.places.map((_, chosen) => {
    const label = `Source ${chosen + 1} of ${view.places.length}`;
    const tab = button(label, () => show({ places: view.places, chosen }, label), "chip");
    return Object.assign(tab, { ariaPressed: chosen === view.chosen });
  });
  const head = h("div.row", {}, name, tools, button("Close", closeSource));
  fill(pane, h("div.head", {}, head, tabs.length > 1 && h("div.chips", {}, tabs)), body);
  const refocus = () => focus && ([...pane.querySelectorAll("button")].find((b) => b.textContent === focus) ?? body).focus({ preventScroll: true });
  refocus();
  try {
    const excerpt = await excerptFor(citations, view.reach, signal);
    const hasPages = excerpt.has_pages && !excerpt.changed;
    let drawn = null;
    const warnings = [excerpt.changed && "This document has changed, and no longer holds the cited text in the same place."];
    if (hasPages && !view.asText) {
      const page = view.page ?? citations[0].page ?? 1;
      const query = [["doc_id", doc_id], ["page", page], ...citations.slice(0, 50).map((c) => ["span", `${c.start}-${c.end}`])];
      drawn = await get("page", query, signal).catch((error) => void warnings.push(`${error.message} This is its text as it was indexed.`));
    }
    signal.throwIfAborted();
    if (drawn && !drawn.boxes.length && !view.page && citations[0].quote) {
      warnings.push("The cited text cannot be marked on this page's picture.");
    }
    const quotes = citations.map(({ quote }) => h("blockquote", { dir: "auto" }, quote));
    const notes = warnings.filter(Boolean).map((text) => notice("", h("p", {}, text), (drawn || excerpt.changed) && quotes));
    fill(tools, drawn && pager(drawn, change), hasPages && change(view.asText ? "Page" : "Text", { asText: !view.asText }));
    fill(body, notes, drawn ? sheet(drawn, citations) : text(excerpt, change, view.reach));
    await body.querySelector("img")?.decode();
    const target = focus === "Show earlier text" || focus === "Show later text" ? null : body.querySelector("mark");
    if (target) body.scrollTop += target.getBoundingClientRect().top - body.getBoundingClientRect().top - body.clientHeight / 3;
    else body.querySelector(".seam")?.scrollIntoView({ block: "center" });
    refocus();
  } catch (error) {
    if (signal.aborted) return;
    fill(body, failure(error, () => show(view)), citations.map(({ quote }) => quote && h("blockquote", { dir: "auto" }, quote)));
  }
}

async function excerptFor(citations, reach = { before: CONTEXT, after: CONTEXT }, signal) {
  const start = Math.max(0, Math.min(...citations.map((c) => c.start)) - reach.before);
  const end = Math.max(...citations.map((c) => c.end)) + reach.after;
  const excerpt = await get(`documents/${encodeURIComponent(citations[0].doc_id)}`, { start, end }, signal);
  const characters = [...excerpt.text];
  const spans = citations.map((c) => [c.start - excerpt.start, c.end - excerpt.start]);
  const changed = citations.some(({ quote }, n) => characters.slice(...spans[n]).join("") !== quote);
  return { ...excerpt, characters, spans: changed ? [] : spans, changed };
}

function text({ characters, spans, places, start, end, length }, change, reach = { before: CONTEXT, after: CONTEXT }) {
  const cuts = places.map((place) => ({ label: place.label, at: Math.max(0, place.start - start) }));
  if (reach.seam) cuts.push({ at: reach.seam - start }); // where the reader was before asking for more
  cuts.sort((a, b) => a.at - b.at).unshift({ at: 0 });
  const parts = cuts.map(({ label, at }, n) => [
    label ? h("span.place", {}, label) : n > 0 && h("span.seam"),
    marked(characters, spans, at, cuts[n + 1]?.at),
  ]);
  return h(
    "div.paper",
    {},
    start > 0 && change("Show earlier text", { reach: { ...reach, before: 4 * reach.before, seam: start } }),
    h("div.text", { dir: "auto" }, parts),
    end < length && change("Show later text", { reach: { ...reach, after: 4 * reach.after, seam: end } }),
  );
}

function pager({ page, pages }, change) {
  const turn = (sign, ariaLabel, to) => Object.assign(change(sign, { page: to }), { ariaLabel, disabled: to < 1 || to > pages });
  return pages > 1 && [turn("‹", "Previous page", page - 1), h("span.muted", {}, `${page} / ${pages}`), turn("›", "Next page", page + 1)];
}

function sheet({ page, image, width, height, boxes }, citations) {
  const highlights = boxes.map((box) => {
    const mark = h("mark");
    for (const [side, share] of Object.entries(box)) mark.style[side] = `${100 * share}%`;
    return mark;
  });
  const alt = `Page ${page}. ${boxes.length ? `Highlighted: ${citations.map((c) => c.quote).join(" ")}` : ""}`;
  return h("div.sheet", {}, h("img", { src: image, width, height, alt }), highlights);
}

// The pane beside the results: a source, scrolled to what was cited.

import { $, fill, h } from "./dom.js";
import { about, showReader, stopReader } from "./reader.js";

const pane = $("#source");
const narrow = matchMedia("(width < 900px)");
let selected = null;

/** A citation of nothing, which opens a document at its start. */
export const wholeDocument = ({ id, title }) => [{ doc_id: id, title, start: 0, end: 0, quote: "" }];

/** Make an element open citations, or step through the matches of a query. A real button cannot wrap inside a paragraph. */
export function opener(element, citations, query) {
  Object.assign(element, { role: "button", tabIndex: 0 });
  element.classList.add("opens");
  element.addEventListener("click", () => {
    if (getSelection().isCollapsed || !element.contains(getSelection().focusNode)) openSource(element, citations, query);
  });
  element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (event.altKey || event.metaKey || (!step && event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    if (!step) return openSource(element, citations, query);
    const all = [...document.querySelectorAll(".opens")];
    const next = all[all.indexOf(element) + step];
    next?.focus();
    if (selected) next?.click();
  });
  return element;
}

export function passage(citation, text, query) {
  const heading = h("strong", { dir: "auto" }, citation.title || citation.doc_id);
  return h("li", {}, opener(h("div", {}, heading, about(citation), text), [citation], query));
}

export function clearSource() {
  stopReader();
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

export function openSource(element, citations, query) {
  selected?.removeAttribute("aria-current");
  selected = element;
  element.ariaCurrent = "true";
  // Where the pane covers the results, Back should uncover them.
  if (narrow.matches && !history.state?.covered) history.pushState({ ...history.state, covered: true }, "");
  setOpen(true);
  element.closest("td")?.scrollIntoView({ block: "nearest", inline: "nearest" }); // the pane has narrowed its table
  stopReader();
  const places = [...Map.groupBy(citations, (c) => JSON.stringify([c.doc_id, c.page, c.place, c.headings])).values()];
  showReader({ places, chosen: 0, query, close: closeSource }, narrow.matches && "Close");
}

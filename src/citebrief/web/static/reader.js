// What the source pane holds: a document's name, its tools, and its page or its text.

import { get } from "./api.js";
import { formatted } from "./blocks.js";
import { $, button, details, failure, fill, h, notice, working } from "./dom.js";
import { atMatch, stepper, withMatches } from "./matches.js";
import { drawPage, forgetPicture, pager, zoomer } from "./pdf.js";

const CONTEXT = 4000; // characters on each side
const SHOWN_HEADINGS = 3;
const pane = $("#source");
let loading = new AbortController();

export function stopReader() {
  loading.abort();
  forgetPicture(); // its file may change before it is opened again
}

/** Where a citation or a hit stands. */
export function about(citation) {
  const { doc_id, title, place, date, author } = citation;
  return details(title && doc_id, place, sectionOf(citation), author, date);
}

export const sectionOf = ({ title, place, headings = [] }) =>
  headings.filter((name) => name !== title && !place?.includes(name)).slice(-SHOWN_HEADINGS).join(" › ");

/**
 * `places` holds the citations of each cited place, and `page`, `asText` and `reach` are how the `chosen` one is seen.
 * With a `query`, the match numbered `at` stands in for them. `focus` is the label of the control to go on from.
 */
export async function showReader(view, focus) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const turn = (fields, label) => showReader({ ...view, ...fields }, label);
  const change = (label, fields, sign = label) => Object.assign(button(sign, () => turn(fields, label)), { ariaLabel: label });
  const [name, tools] = [h("div.name"), h("div.tools")];
  const body = h("div.reader", { tabindex: 0, role: "region", "aria-label": "The source's text" }, working("Opening…"));
  fill(pane, h("div.head", {}, h("div.row", {}, name, Object.assign(button("Close", view.close), { ariaLabel: "Close" })), tabs(view), tools), body);
  const refocus = () => focus && (pane.querySelector(`[aria-label="${focus}"]:enabled`) ?? body).focus({ preventScroll: true });
  let citations = view.places[view.chosen];
  try {
    if (view.query && !view.matches) view = await withMatches(view, signal);
    citations = atMatch(view) ?? citations;
    fill(name, h("h2", { dir: "auto" }, citations[0].title || citations[0].doc_id), about(citations[0]));
    fill(tools, stepper(view, change));
    refocus();
    const { content, controls } = await contentOf(view, citations, { change, turn, body }, signal);
    signal.throwIfAborted();
    fill(tools, [...tools.children], controls);
    fill(body, content).classList.toggle("stepping", Boolean(view.matches));
    await body.querySelector("img")?.decode();
    scrollToMark(body, focus?.startsWith?.("Show "));
    if (!pane.contains(document.activeElement) || document.activeElement === body) refocus();
  } catch (error) {
    if (!signal.aborted) fill(body, failure(error, () => showReader(view)), quotes(citations));
  }
}

function tabs({ places, chosen, close }) {
  const tab = (_, n) => {
    const ariaLabel = `Source ${n + 1} of ${places.length}`;
    return Object.assign(button(ariaLabel, () => showReader({ places, chosen: n, close }, ariaLabel), "chip"), { ariaLabel, ariaPressed: n === chosen });
  };
  return places.length > 1 && h("div.chips", {}, places.map(tab));
}

const quotes = (citations) => citations.map(({ quote }) => quote && h("blockquote", { dir: "auto" }, quote));

async function contentOf(view, citations, { change, turn, body }, signal) {
  const { reach = { before: CONTEXT, after: CONTEXT }, matches = [] } = view;
  const excerpt = await excerptFor(citations, reach, signal);
  const others = matches.filter((_, n) => n !== view.at);
  const warn = (text, withQuotes) => notice("", h("p", {}, text), withQuotes && quotes(citations));
  if (excerpt.changed) {
    const warning = warn("This document has changed, and no longer holds the cited text in the same place.", true);
    return { content: [warning, paper(excerpt, [], reach, change)] };
  }
  const spans = [...citations.map((c) => [c.start, c.end]), ...others.map((c) => [c.start, c.end, "other"])];
  const toggle = excerpt.has_pages && change(view.asText ? "Page" : "Text", { asText: !view.asText });
  if (!excerpt.has_pages || view.asText) return { content: paper(excerpt, spans, reach, change), controls: toggle };
  const page = view.page ?? citations[0].page ?? 1;
  const drawn = await drawPage(page, citations, others.filter((match) => match.page === page), signal).catch((error) => ({ error }));
  if (drawn.error) return { content: [warn(`${drawn.error.message} This is its text as it was indexed.`), paper(excerpt, spans, reach, change)] };
  const isUnmarked = !view.page && citations[0].quote && !drawn.sheet.querySelector("mark:not(.other)");
  return {
    content: [isUnmarked && warn("The cited text cannot be marked on this page's picture.", true), drawn.sheet],
    controls: [pager(drawn, change, turn), zoomer(drawn, body), toggle],
  };
}

async function excerptFor(citations, reach, signal) {
  const start = Math.max(0, Math.min(...citations.map((c) => c.start)) - reach.before);
  const end = Math.max(...citations.map((c) => c.end)) + reach.after;
  const excerpt = await get(`documents/${encodeURIComponent(citations[0].doc_id)}`, { start, end }, signal);
  const characters = [...excerpt.text];
  const changed = citations.some((c) => characters.slice(c.start - excerpt.start, c.end - excerpt.start).join("") !== c.quote);
  return { ...excerpt, characters, changed };
}

function paper(excerpt, spans, reach, change) {
  const { start, end, length } = excerpt;
  return h(
    "div.paper",
    {},
    start > 0 && change("Show earlier text", { reach: { ...reach, before: 4 * reach.before, seam: start } }),
    h("div.text", {}, formatted(excerpt, spans, reach.seam)),
    end < length && change("Show later text", { reach: { ...reach, after: 4 * reach.after, seam: end } }),
  );
}

/** A reader who asked for more text stays at the seam, where the text used to end. */
function scrollToMark(body, atSeam) {
  const target = body.querySelector(atSeam ? ".seam" : "mark:not(.other)");
  if (!target) return;
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
  body.scrollTop += target.getBoundingClientRect().top - body.getBoundingClientRect().top - body.clientHeight / 3;
}

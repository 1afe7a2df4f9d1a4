// How a brief looks: its sentences, each laid out as what it is, then its sources.

import { atLevel, isNumbered, listItem, runs } from "./blocks.js";
import { announce, button, counted, download, fill, h, notice } from "./dom.js";
import { filterOf, link } from "./route.js";
import { opener, passage } from "./source.js";

export const wording = ({ text, language, rewritten }) =>
  h("span", { lang: language, class: rewritten && "written", title: rewritten && "Written by the model" }, text);

/** Add the sentence of an event to a brief. */
export function append(brief, { sentence: told, marks }) {
  const { text, language, citations, kind, level } = told;
  const tag = language !== "en" && h("span.language", {}, language);
  // The word joiner keeps a mark on the line of its sentence.
  const sentence = opener(h("span.sentence", {}, tag, wording(told), marks.map((n) => ["\u2060", h("span.mark", {}, String(n))])), citations);
  const open = (spec) => (brief.lastChild?.matches(spec) ? brief.lastChild : brief.appendChild(h(spec, { dir: "auto" })));
  if (kind === "item") open("ul").append(listItem(text, Math.max(level, 1), sentence));
  else if (kind === "code") brief.append(atLevel(h("pre", {}, sentence), level));
  else if (kind === "row") brief.append(h("p.table-row", { dir: "auto" }, sentence));
  else open("p.prose").append(sentence, " ");
}

export const passages = (citations) =>
  h("ul.passages", {}, citations.map((citation) => passage(citation, h("p.clipped", { dir: "auto" }, citation.quote.replace(/\n\s+/g, "\n")))));

/** What follows the sentences, from all of a brief's events. */
export function ending(events, state) {
  const { brief } = events.at(-1);
  return brief.answered ? sourcesOf(brief, events.filter(({ event }) => event === "sentence"), state) : refusal(brief, state);
}

function sourcesOf(brief, sentences, { q }) {
  const sources = [...new Map(sentences.flatMap((event) => event.sources).map((source) => [source.number, source])).values()];
  const cited = new Set(sources.map(({ citations }) => citations[0].doc_id));
  const copy = button("Copy", async () => {
    const names = sources.map(({ number, name }) => `[${number}] ${name}`).join("\n");
    const text = [q, plainText(sentences), ...brief.notes, names].filter(Boolean).join("\n\n");
    const result = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not allowed");
    announce(result);
    fill(copy, result);
    setTimeout(() => fill(copy, "Copy"), 2000);
  });
  const name = (q || "summary").replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "") || "brief";
  const save = button("Download", () => download(`${name}.md`, brief.markdown_with_quotes, "text/markdown"));
  const skipped = brief.skipped_files ? `; ${counted(brief.skipped_files, "file")} skipped` : "";
  const drew = `Drew on ${cited.size.toLocaleString("en")} of ${counted(brief.documents_searched, "document")}${skipped}`;
  const entry = ({ number, name, citations }) =>
    h("li", {}, opener(h("div", {}, h("span.mark", {}, String(number)), h("bdi", {}, name, citations[0].author && `, ${citations[0].author}`)), citations));
  return [
    brief.notes.map((note) => notice("", h("p", {}, note))),
    h("div.row.ruled", {}, h("h3.heading", {}, "Sources"), h("span.muted", {}, drew), copy, save),
    h("ol.sources", {}, sources.map(entry)),
    brief.sentences.some(({ rewritten }) => rewritten) &&
      h("p.muted.legend", {}, h("span.written", {}, "Underlined"), " text was written by the model, and checked against its source. The rest is quoted."),
  ];
}

/** To paste into a mail or a document. */
function plainText(events) {
  const line = ({ sentence: { text, kind, level }, marks }) => {
    const numbers = marks.map((n) => `[${n}]`).join("");
    if (kind === "code") return `${text}\n${numbers}`;
    const marker = kind === "item" ? "  ".repeat(Math.max(level - 1, 0)) + (isNumbered(text) ? "" : "- ") : "";
    return `${marker}${text} ${numbers}`;
  };
  const kindOf = (event) => event.sentence.kind ?? "prose";
  const groups = runs(events, (run, event) => kindOf(run[0]) === kindOf(event));
  return groups.map((run) => run.map(line).join(kindOf(run[0]) === "prose" ? " " : "\n")).join("\n\n");
}

function refusal(brief, state) {
  const search = state.q && h("a", { href: link({ view: "search", q: state.q, ...filterOf(state) }) }, "Search for these words");
  return [
    notice("No answer", brief.notes.map((note) => h("p", {}, note)), search),
    brief.nearest.length > 0 && [h("h3.heading", {}, "The nearest passages"), passages(brief.nearest)],
  ];
}
